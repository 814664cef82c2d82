import type { Model } from "./model.js";

/** The parts of the model are mutually recursive, as Python's rules are, so they reach each other through `model`. */
export abstract class ModelPart {
  protected readonly model: Model;

  constructor(model: Model) {
    this.model = model;
  }
}
