// The pane of the script's top-level variables, with the actions that are moving them.

import { byId, cell, element, patch } from "./dom.js";
import { NO_OBJECT, isAction } from "./film.js";
import { firstRows, followLinks, runningRow } from "./rows.js";
import { cssColor } from "./shapes.js";

/** @import { Player } from "./player.js" */

export class VariablesPane {
  /** @type {number[]} Those that change come first. */
  order = [];

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.pane = byId("variables-pane", HTMLElement);
    followLinks(this.pane, player);
  }

  load() {
    const { variables } = this.player.film;
    const changes = variables.map((track) => Number(track.changes(0)));
    this.order = [...variables.keys()].sort((a, b) => changes[b] - changes[a]);
    this.pane.hidden = !variables.length;
  }

  /** @param {number} variable */
  rows(variable) {
    const { film, time, running } = this.player;
    const { name, type } = film.header.variables[variable];
    const parts = film.variables[variable].read(0, time);
    const text =
      type === "color" ? cssColor(parts) : film.partsText(type, parts, film.header.variableTexts);
    const actions = running.filter((span) => {
      const origin = film.originOf(film.spans, span);
      return film.spans.object[span] === NO_OBJECT && isAction(origin) && origin.property === name;
    });
    return [
      element(
        "div",
        { class: "row", "data-variable": name },
        cell("name", name),
        cell("value part", text),
      ),
      ...firstRows(actions, (span) => [runningRow(film, span, time)]),
    ];
  }

  draw() {
    if (!this.pane.hidden)
      patch(
        byId("variables", HTMLElement),
        firstRows(this.order, (i) => this.rows(i)),
      );
  }
}
