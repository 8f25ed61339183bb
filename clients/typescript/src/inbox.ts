/** A queue with one reader, who gets what was put before the end, and then the end. */
export class Inbox<T> implements AsyncIterable<T> {
  readonly #items: T[] = [];
  #end: { error: Error | undefined } | undefined;
  #wakeReader = () => {};

  get length(): number {
    return this.#items.length;
  }

  put(item: T): void {
    if (!this.#end) this.#items.push(item);
    this.#wakeReader();
  }

  /** Only the first end counts. */
  end(error?: Error): void {
    this.#end ??= { error };
    this.#wakeReader();
  }

  /** Waits for an item, and leaves it there. False at an end without an error. */
  async hasMore(): Promise<boolean> {
    if (!this.#items.length && !this.#end) await new Promise<void>((resolve) => (this.#wakeReader = resolve));
    if (!this.#items.length && this.#end?.error) throw this.#end.error;
    return this.#items.length > 0;
  }

  take(): T {
    return this.#items.shift() as T;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T, void> {
    while (await this.hasMore()) yield this.take();
  }
}
