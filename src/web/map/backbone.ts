// With every import drawn at once, a real repository is a tangle. This picks the arrows that show its layers.

/** Of each module, besides the heaviest import of it. */
const HEAVIEST_IMPORTS = 3;

interface Link {
  from: string;
  to: string;
}

function reaches(links: Link[], start: string, goal: string): boolean {
  const reached = new Set([start]);
  for (const module of reached) for (const { from, to } of links) if (from === module) reached.add(to);
  return reached.has(goal);
}

/** The heavy links, less those that close a cycle and those that a longer way implies. `links` come heaviest first. */
export function backboneOf<Each extends Link>(links: Each[]): Each[] {
  const kept: Each[] = [];
  for (const link of links) {
    const isHeavy =
      kept.filter(({ from }) => from === link.from).length < HEAVIEST_IMPORTS || !kept.some(({ to }) => to === link.to);
    if (isHeavy && !reaches(kept, link.to, link.from)) kept.push(link);
  }
  return kept.filter(
    (link) =>
      !reaches(
        kept.filter((other) => other !== link),
        link.from,
        link.to,
      ),
  );
}
