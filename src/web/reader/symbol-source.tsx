import type { VNode } from 'preact';
import type { ToolData } from '../api/tool-data.js';
import { Code } from '../code/code.js';
import { hrefHere } from '../route.js';
import { Await, Caveats } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { CallLists } from './call-lists.js';
import { type Neighbour, useCalls } from './calls.js';
import { type Place, readerHref } from './places.js';
import { Scroller } from './scroller.js';

export type Unfolded = ToolData['smart_unfold']['symbols'][number];

const LIST_NAMES = { callers: 'callers', callees: 'callees' };

/** So that Back returns to the call that was followed. The page need not be drawn again, as it is being left. */
function markCall({ callLine }: Neighbour): void {
  if (callLine) history.replaceState(null, '', hrefHere({ line: String(callLine) }));
}

interface SymbolProps extends SourceProps {
  symbol: Unfolded;
  place: Place;
  hints: string[];
}

export function SymbolSource({ symbol, place, hints, ...view }: SymbolProps): VNode {
  const loaded = useCalls(view.source, symbol.name, symbol.path);
  const links = loaded.value?.callees.flatMap((callee) => {
    const { site, name, path } = callee;
    return site
      ? [{ ...site, href: readerHref(callee), title: `${name} in ${path}`, onClick: () => markCall(callee) }]
      : [];
  });
  return (
    <>
      <Caveats hints={hints} />
      <Scroller key={place.line}>
        <Code
          path={symbol.path}
          text={symbol.source}
          startLine={symbol.startLine}
          marked={[place.line]}
          links={links}
          lineHref={(line) => readerHref({ ...place, line })}
        />
      </Scroller>
      {!view.params.history && (
        <div class="below calls">
          <Await loaded={loaded} doing="Finding callers and callees">
            {(calls) =>
              calls.targets.length > 0 ? (
                <CallLists
                  {...view}
                  calls={calls}
                  names={LIST_NAMES}
                  hrefOf={(neighbour) => readerHref(neighbour)}
                  onFollow={markCall}
                />
              ) : (
                <p class="muted">
                  The call graph does not cover this {calls.isUnsupported ? 'language' : symbol.kind}.
                </p>
              )
            }
          </Await>
        </div>
      )}
    </>
  );
}
