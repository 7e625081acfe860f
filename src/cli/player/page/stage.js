// The stage: every object as it stands at the present time, and picking one with the pointer.

import { Camera } from "./camera.js";
import { Surface, clamp, firstWhere } from "./dom.js";
import { COLOR, NO_OBJECT, OPACITY, POSITION, ROTATION, SCALE } from "./film.js";
import { layOut } from "./layout.js";
import { covers, drawBox, drawGrid, drawHighlight, drawSpeck, traceLine } from "./shapes.js";

/** @import { Player } from "./player.js" */
/** @import { Figure } from "./shapes.js" */

/** Past these counts, what is left out could not be made out anyway. */
const MOST_BOXES = 3000;
const MOST_NAMES = 60;
const MOST_PATH_KEYS = 6000;

export class Stage {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.surface = new Surface("stage", () => {
      this.camera.refit();
      player.change();
    });
    this.layout = layOut(player.film);
    /** @type {Camera} */
    this.camera = new Camera(this.layout, this.surface);
    const few = player.film.header.objects.length <= MOST_NAMES;
    this.shows = { names: few, paths: player.film.header.objects.length <= 12 };
    /** @type {Figure[]} Those in view, the farthest first. */
    this.figures = [];
    this.listen();
  }

  listen() {
    const { camera, player } = this;
    const { canvas } = this.surface;
    let dragged = 0;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      dragged = 0;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) {
        canvas.style.cursor = this.objectAt(event) === NO_OBJECT ? "grab" : "pointer";
        return;
      }
      dragged += Math.hypot(event.movementX, event.movementY);
      if (camera.view === "perspective" && !event.shiftKey) {
        camera.orbit(-event.movementX / 150, event.movementY / 150);
      } else {
        camera.panX += event.movementX;
        camera.panY += event.movementY;
      }
      player.change();
    });
    canvas.addEventListener("click", (event) => {
      if (dragged < 5) player.change({ selected: this.objectAt(event) });
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.magnify(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
      player.change();
    });
  }

  /** @param {MouseEvent} event */
  objectAt({ offsetX: x, offsetY: y }) {
    const under = this.figures.filter((figure) => covers(figure, { x, y }));
    return (under.findLast((figure) => figure.opacity > 0) ?? under.at(-1))?.object ?? NO_OBJECT;
  }

  findFigures() {
    const { film, time } = this.player;
    const { width, height } = this.surface;
    /** @type {Figure[]} */
    const figures = [];
    this.layout.sizes.forEach((shape, object) => {
      if (time >= film.destroyedAt[object]) return;
      const position = film.values[POSITION].read(object, time);
      const size = film.values[SCALE].read(object, time).map((part, axis) => part * shape[axis]);
      const spot = this.camera.project(position);
      const reach = pixelsOf(size, spot.scale) + 4;
      if (spot.x < -reach || spot.y < -reach || spot.x > width + reach || spot.y > height + reach) {
        return;
      }
      const rotation = film.values[ROTATION].read(object, time);
      const color = film.values[COLOR].read(object, time);
      const [opacity] = film.values[OPACITY].read(object, time);
      figures.push({ object, position, rotation, size, color, opacity, spot, faces: [] });
    });
    this.figures = figures.sort((a, b) => a.spot.depth - b.spot.depth);
  }

  /**
   * Jumps are left as gaps.
   * @param {number} object
   * @param {string} hue
   * @param {number} alpha
   * @param {number} most keys to draw, around the present time
   */
  drawPath(object, hue, alpha, most) {
    const { pen } = this.surface;
    const { first, times, values } = this.player.film.values[POSITION];
    pen.beginPath();
    const count = first[object + 1] - first[object];
    const now = firstWhere(count, (key) => times[first[object] + key] > this.player.time);
    const start = first[object] + clamp(now - most / 2, 0, Math.max(count - most, 0));
    for (let key = start; key < Math.min(start + most, first[object + 1]); key++) {
      const { x, y } = this.camera.project([
        values[key * 3],
        values[key * 3 + 1],
        values[key * 3 + 2],
      ]);
      if (key === start || times[key] === times[key - 1]) pen.moveTo(x, y);
      else pen.lineTo(x, y);
    }
    pen.globalAlpha = alpha;
    pen.lineWidth = 1.5;
    pen.strokeStyle = this.surface.style(hue);
    pen.setLineDash([]);
    pen.stroke();
  }

  /** Nearer objects go first, and a name with no room above or below its object is left out. */
  drawNames() {
    const { pen } = this.surface;
    const { film, selected } = this.player;
    const named = this.figures.filter((figure) => figure.object === selected);
    if (this.shows.names)
      named.push(
        ...this.figures
          .slice(-MOST_NAMES)
          .filter(({ object }) => object !== selected)
          .reverse(),
      );
    /** @type {{x: number, y: number, half: number}[]} */
    const taken = [];
    pen.font = `11px ${this.surface.style("sans")}`;
    pen.textAlign = "center";
    pen.lineCap = "round";
    pen.lineWidth = 17;
    pen.setLineDash([]);
    for (const { object, spot, faces } of named) {
      const name = film.header.objects[object];
      const { x } = spot;
      const heights = [spot.y, ...faces.flat().map((corner) => corner.y)];
      const half = pen.measureText(name).width / 2;
      const y = [Math.min(...heights) - 13, Math.max(...heights) + 13].find(
        (at) =>
          !taken.some((t) => Math.abs(t.y - at) < 18 && Math.abs(t.x - x) < t.half + half + 16),
      );
      if (y === undefined) continue;
      taken.push({ x, y, half });
      traceLine(
        pen,
        [-half, half].map((side) => ({ x: x + side, y })),
      );
      pen.globalAlpha = object === selected ? 1 : 0.85;
      pen.strokeStyle = this.surface.style(object === selected ? "accent" : "panel");
      pen.stroke();
      pen.globalAlpha = 1;
      pen.fillStyle = this.surface.style(object === selected ? "on-accent" : "text");
      pen.fillText(name, x, y);
    }
  }

  draw() {
    const { surface, camera } = this;
    const { film, selected } = this.player;
    surface.clear();
    drawGrid(surface, camera);
    const { length } = film.header.objects;
    const most = Math.max(2 * Math.floor(MOST_PATH_KEYS / length / 2), 8);
    for (let object = 0; this.shows.paths && object < Math.min(length, MOST_BOXES); object++) {
      this.drawPath(object, "muted", 0.35, most);
    }
    this.findFigures();
    for (const figure of this.figures) {
      const pixels = pixelsOf(figure.size, figure.spot.scale);
      const isSelected = figure.object === selected;
      const boxed = pixels > 3 && this.figures.length <= MOST_BOXES;
      if (boxed) drawBox(surface, camera, figure);
      else drawSpeck(surface, figure, pixels, isSelected);
    }
    if (selected !== NO_OBJECT) this.drawPath(selected, "accent", 0.8, MOST_PATH_KEYS);
    const chosen = this.figures.find((figure) => figure.object === selected);
    if (chosen) drawHighlight(surface, chosen);
    this.drawNames();
  }
}

/** @type {(size: number[], scale: number) => number} */
const pixelsOf = (size, scale) =>
  Math.max(Math.abs(size[0]), Math.abs(size[1]), Math.abs(size[2])) * scale;
