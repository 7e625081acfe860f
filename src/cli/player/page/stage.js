// The stage: every object as it stands at the present time, and picking one with the pointer.

import { drawArtwork, sizeOfText } from "./artwork.js";
import { Camera } from "./camera.js";
import { ARROWS, Surface, byId, clamp, firstWhere, takeKeys } from "./dom.js";
import { COLOR, NO_OBJECT } from "./film.js";
import { drawGrid, drawScreen } from "./grid.js";
import { showLabels } from "./labels.js";
import { layOut } from "./layout.js";
import { AXES, Scene } from "./scene.js";
import {
  FAINT,
  MARKER_RADIUS,
  covers,
  drawBody,
  drawHighlight,
  drawMarker,
  drawSpeck,
} from "./shapes.js";

/** @import { Player } from "./player.js" */
/** @import { Figure } from "./shapes.js" */

/** Past these counts, what is left out could not be made out anyway. */
const MOST_BODIES = 3000;
const MOST_NAMES = 60;
const MOST_PATH_KEYS = 6000;
/** Text without a size is this share of the screen's height. */
const SCREEN_TEXT = 1 / 30;
const KEY_STRIDE = 40;

export class Stage {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.surface = new Surface("stage", () => {
      this.camera.refit();
      player.change();
    });
    this.scene = new Scene(player.film);
    /** @type {Camera} */
    this.camera = new Camera(layOut(this.scene), this.surface);
    this.shows = { names: false, paths: false };
    /** What kind of stage the view and `shows` were chosen for. */
    this.chosenFor = "";
    /** @type {Map<string, HTMLImageElement>} By address. */
    this.images = new Map();
    /** @type {Figure[]} Those in view, the farthest first. */
    this.figures = [];
    this.listen();
    takeKeys(this.surface.canvas, (event) => this.press(event));
  }

  load() {
    const { camera, player } = this;
    const { objects, screen } = player.film.header;
    if (this.scene.film !== player.film) {
      this.scene = new Scene(player.film);
      camera.layout = layOut(this.scene);
    }
    const kind = `${screen} ${objects.length > 0}`;
    if (kind !== this.chosenFor) {
      camera.flipped = Boolean(screen);
      camera.frame(camera.layout.view);
      this.shows.names = !screen && objects.length <= MOST_NAMES;
      this.shows.paths = !screen && objects.length <= 12;
    }
    this.chosenFor = kind;
    const addresses = [...player.film.images.values()];
    this.images = new Map(
      addresses.map((src) => [src, this.images.get(src) ?? this.loadImage(src)]),
    );
  }

  /** @param {string} src */
  loadImage(src) {
    const image = Object.assign(new Image(), { src });
    image.addEventListener("load", () => this.player.change());
    return image;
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
      if (canvas.hasPointerCapture(event.pointerId)) {
        dragged += Math.hypot(event.movementX, event.movementY);
        this.drag(event.movementX, event.movementY, event.shiftKey);
      } else {
        canvas.title = player.film.header.objects[this.objectAt(event)] ?? "";
        canvas.style.cursor = canvas.title ? "pointer" : "grab";
      }
    });
    canvas.addEventListener("click", (event) => {
      if (dragged < 5) player.change({ selected: this.objectAt(event) });
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.magnify(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
      player.change();
    });
    // A label may have moved on by the time that the button is let go.
    byId("labels", HTMLElement).addEventListener("pointerdown", ({ target }) => {
      if (target instanceof HTMLButtonElement) player.change({ selected: Number(target.value) });
    });
  }

  /** @type {(x: number, y: number, mustPan: boolean) => void} */
  drag(x, y, mustPan) {
    const { camera } = this;
    if (camera.view === "perspective" && !mustPan) camera.orbit(-x / 150, y / 150);
    else {
      camera.panX += x;
      camera.panY += y;
    }
    this.player.change();
  }

  /** @param {KeyboardEvent} event */
  press({ key, shiftKey }) {
    const { width, height } = this.surface;
    const arrow = ARROWS[key];
    if (arrow) this.drag(-arrow[0] * KEY_STRIDE, -arrow[1] * KEY_STRIDE, shiftKey);
    else if ("+=-".includes(key))
      this.camera.magnify(key === "-" ? 0.8 : 1.25, width / 2, height / 2);
    else return false;
    this.player.change();
    return true;
  }

  /** @param {MouseEvent} event */
  objectAt({ offsetX: x, offsetY: y }) {
    const under = this.figures.filter((figure) => covers(figure, { x, y }));
    return (
      (under.findLast(({ pose }) => pose.opacity >= FAINT) ?? under.at(-1))?.object ?? NO_OBJECT
    );
  }

  /** @param {number} object @returns {Pick<Figure, "size" | "text" | "image" | "hasBody" | "isPlain">} */
  looksOf(object) {
    const { scene, surface } = this;
    const { film, time } = this.player;
    const { screen } = film.header;
    const given = scene.sizeOf(object, time);
    const text = scene.wordsOf("text", object, time);
    const named = this.images.get(film.images.get(scene.wordsOf("image", object, time)) ?? "");
    const image = named?.complete && named.naturalWidth ? named : undefined;
    const hasBody = !image && !(text && !given?.[0]);
    let size = given ?? [1, 1, screen ? 0 : 1];
    if (image && !given)
      size = screen ? [image.width, image.height, 0] : [image.width / image.height, 1, 0];
    else if (!image && !hasBody) {
      size = sizeOfText(surface, text, given?.[1] || (screen ? screen[1] * SCREEN_TEXT : 1));
    }
    return { size, text, image, hasBody, isPlain: !text && !image };
  }

  findFigures() {
    const { film, time, selected } = this.player;
    const { camera, surface } = this;
    /** @type {Figure[]} */
    const figures = [];
    film.header.objects.forEach((_, object) => {
      if (!film.exists(object, time)) return;
      const pose = this.scene.poseOf(object, time);
      const { size, text, image, hasBody, isPlain } = this.looksOf(object);
      const spot = camera.project(pose.position);
      const sides = AXES.map((axis) => Math.hypot(...pose.axes[axis]) * Math.abs(size[axis]));
      const pixels = Math.max(...sides) * spot.scale;
      const reach = pixels + MARKER_RADIUS;
      const isOff =
        Math.abs(spot.x - surface.width / 2) > surface.width / 2 + reach ||
        Math.abs(spot.y - surface.height / 2) > surface.height / 2 + reach;
      // A screen shows what a player of the game would see, with no outlines of what is hidden.
      const isHidden = camera.view === "screen" && (pose.opacity < FAINT || !pixels);
      if (isOff || (isHidden && object !== selected)) return;
      const color = film.values[COLOR].read(object, time);
      figures.push({
        object,
        pose,
        size,
        color,
        text,
        image,
        hasBody,
        isPlain,
        spot,
        pixels,
        faces: [],
      });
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
    const { times, points } = this.scene.trailOf(object);
    pen.beginPath();
    const now = firstWhere(times.length, (key) => times[key] > this.player.time);
    const start = clamp(now - most / 2, 0, Math.max(times.length - most, 0));
    for (let key = start; key < Math.min(start + most, times.length); key++) {
      const { x, y } = this.camera.project(AXES.map((axis) => points[key * 3 + axis]));
      if (key === start || times[key] === times[key - 1]) pen.moveTo(x, y);
      else pen.lineTo(x, y);
    }
    pen.globalAlpha = alpha;
    pen.lineWidth = 1.5;
    pen.strokeStyle = this.surface.style(hue);
    pen.setLineDash([]);
    pen.stroke();
  }

  /** @param {Figure} figure */
  drawFigure(figure) {
    const { surface, camera } = this;
    if (this.figures.length > MOST_BODIES && figure.object !== this.player.selected)
      drawSpeck(surface, figure);
    else if (figure.pixels < MARKER_RADIUS) drawMarker(surface, figure);
    else if (drawBody(surface, camera, figure)) drawArtwork(surface, camera, figure);
  }

  /** The selected object has the first choice of a spot, and then the nearest. */
  drawNames() {
    const { film, selected } = this.player;
    const others = this.shows.names ? this.figures.slice(-MOST_NAMES).reverse() : [];
    const named = new Set([...this.figures.filter(({ object }) => object === selected), ...others]);
    const wanted = [...named].map((figure) => ({
      figure,
      name: film.header.objects[figure.object],
      isSelected: figure.object === selected,
    }));
    showLabels(this.surface, this.figures, wanted);
  }

  draw() {
    const { surface, camera } = this;
    const { film, selected } = this.player;
    const { objects, screen } = film.header;
    surface.clear();
    if (camera.view !== "screen") drawGrid(surface, camera);
    this.findFigures();
    const drawPaths = () => {
      const most = Math.max(2 * Math.floor(MOST_PATH_KEYS / objects.length / 2), 8);
      for (let object = 0; object < Math.min(objects.length, MOST_BODIES); object++) {
        this.drawPath(object, "muted", 0.35, most);
      }
    };
    if (this.shows.paths && !screen) drawPaths();
    for (const figure of this.figures) this.drawFigure(figure);
    if (screen && camera.view === "screen") drawScreen(surface, camera, screen);
    if (this.shows.paths && screen) drawPaths();
    if (selected !== NO_OBJECT) this.drawPath(selected, "accent", 0.8, MOST_PATH_KEYS);
    const chosen = this.figures.find((figure) => figure.object === selected);
    if (chosen) drawHighlight(surface, chosen);
    this.drawNames();
  }
}
