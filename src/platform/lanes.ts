/** Runs `width` items at a time. A failure ends the rest, but is thrown only once none is running. */
export async function inLanes<Item>(
  items: Iterable<Item>,
  width: number,
  run: (item: Item) => Promise<void>,
): Promise<void> {
  // One generator for all lanes, which the first to fail closes.
  const queue = (function* () {
    yield* items;
  })();
  const lanes = Array.from({ length: width }, async () => {
    for (const item of queue) await run(item);
  });
  for (const lane of await Promise.allSettled(lanes)) if (lane.status === 'rejected') throw lane.reason;
}
