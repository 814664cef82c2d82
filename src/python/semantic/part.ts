import type { Model } from "./model.js";

/** The parts of the model call each other in circles, as Python's own rules do, so each reaches the others through it. */
export abstract class ModelPart {
  protected readonly model: Model;

  constructor(model: Model) {
    this.model = model;
  }
}
