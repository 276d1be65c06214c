// Finds the card that a move stands for. Its place in the hand, or its ID, says nothing of what is played.

/**
 * Returns the observer's cards, if they are in one of the usual places.
 * @param {{ G: any, plugins: any }} view
 * @param {string} me
 * @returns {any[]}
 */
export function handOf({ G, plugins }, me) {
  const owners = [G?.players?.[me], G?.[me], plugins?.player?.players?.[me]];
  return [...owners.map((owner) => owner?.hand), G?.hands?.[me], G?.hand?.[me], G?.hand].find(Array.isArray) ?? [];
}

/**
 * Returns the card in the hand that each move's first argument points at, if it does. All the moves of one name
 * must agree, since a number may as well be a bid or a pile.
 * @param {{ name: string, args: unknown[] }[]} moves
 * @param {any[]} hand
 * @returns {unknown[]}
 */
export function cardsOf(moves, hand) {
  const ids = hand.map((card) => card?.id ?? card);
  const notIDs = new Set();
  const notPlaces = new Set();
  for (const { name, args } of moves) {
    if (!ids.includes(args[0])) notIDs.add(name);
    if (typeof args[0] !== "number" || !(args[0] in hand)) notPlaces.add(name);
  }
  return moves.map(({ name, args: [arg] }) => {
    if (notIDs.has(name)) return notPlaces.has(name) ? undefined : hand[Number(arg)];
    const card = hand[ids.indexOf(arg)];
    return card === arg ? undefined : card;
  });
}
