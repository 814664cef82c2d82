/** An in-memory cache that is cleared when the sizes of its values add up to more than `capacity`. */
export class BoundedCache<Value> {
  readonly #values = new Map<string, Value>();
  readonly #capacity: number;
  #used = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  /** A value larger than a quarter of the capacity is not kept. */
  add(key: string, value: Value, size: number): void {
    if (size > this.#capacity / 4) return;
    this.#used += size;
    if (this.#used > this.#capacity) {
      this.#values.clear();
      this.#used = size;
    }
    this.#values.set(key, value);
  }
}
