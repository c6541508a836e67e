/** How much each claim gets so that they total at most `limit`: small ones in full, and large ones in equal shares. */
export function fairShares(claims: number[], limit: number): number[] {
  const shares = claims.map(() => 0);
  let room = limit;
  const order = [...claims.keys()].reverse().sort((a, b) => claims[a]! - claims[b]!);
  order.forEach((at, position) => {
    shares[at] = Math.min(claims[at]!, Math.floor(room / (order.length - position)));
    room -= shares[at];
  });
  return shares;
}
