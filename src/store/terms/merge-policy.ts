export interface SegmentSize {
  bytes: number;
  documents: number;
  liveDocuments: number;
}

/** A query reads every segment, so they are merged; each merge copies its postings, so not too often. */
const MERGE_WIDTH = 8;
/** A merge holds the write lock and its postings in memory, so segments stop growing here. */
const MAX_MERGED_BYTES = 12_000_000;
/** Below this, sizes make no difference to the cost of a merge. */
const SMALL_BYTES = 50_000;

/** The run of neighbouring segments to rewrite as one, oldest first. Empty if none is worth it. */
export function segmentsToMerge<Segment extends SegmentSize>(segments: Segment[]): Segment[] {
  const mostlyDead = segments.find(({ documents, liveDocuments }) => liveDocuments * 2 < documents);
  if (mostlyDead) return [mostlyDead];

  // The newest segments, as long as none outweighs all that came after it twice over.
  let [start, bytes] = [segments.length, 0];
  for (let older = segments[start - 1]; older; older = segments[--start - 1]) {
    const isAlike = bytes === 0 || older.bytes <= Math.max(SMALL_BYTES, bytes * 2);
    if (!isAlike || bytes + older.bytes > MAX_MERGED_BYTES) break;
    bytes += older.bytes;
  }
  const run = segments.slice(start);
  return run.length >= MERGE_WIDTH || (run.length > 2 && bytes > MAX_MERGED_BYTES * 0.6) ? run : [];
}
