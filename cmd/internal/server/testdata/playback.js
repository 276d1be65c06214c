// Takes games, each a list of all that its player was sent, and plays their events back. It returns
// the first place where that does not lead to the server's next view, or "".
async (games) => {
  const { drawingOf } = await import("./web/games/index.js");
  const { Scene } = await import("./web/scene.js");
  const kinds = (cards) => cards.map(({ kind, torches }) => kind + torches).sort();
  const sum = (counts) => counts.reduce((a, b) => a + b, 0);
  // A card that the player has picked up, but not yet played, has had no event.
  const held = (v) => (v.decision === "argument" ? Array(v.pending.card === "meme" ? 2 : 1).fill(v.pending.card) : []);
  const poker = (v) => [v.card, v.board, v.shown, v.moves, v.chips];
  const followed = {
    trash: (v, { decision }) => [v.layouts, v.top_discard, v.stock_size, v.discard_size, v.round, decision === "slot" && v.hand],
    war: (v, { decision }) => [
      v.seats.map(({ cards, walls }, seat) => [seat !== v.seat && cards, walls.map((wall) => [wall.fallen, wall.damage, kinds(wall.pieces)])]),
      kinds([...v.hand, ...v.loaded]), v.draw_pile, v.torch_phase, sum(v.torched), sum(v.recycle), decision !== "none" && v.attacks.flatMap((a) => kinds(a.pieces)),
    ],
    traders: (v, { decision }) => [
      v.price, v.earlier_prices, v.deck, v.pile, v.stop_losses, decision !== "none" && v.known_cards,
      v.seats.map(({ cash, coins, cards }, seat) => [cash, coins, seat !== v.seat && cards]),
      [...Object.entries(v.hand).flatMap(([card, n]) => Array(n).fill(card)), ...held(v)].sort(),
    ],
    toss: (v) => v.seats.map(({ score, pieces }) => [score, pieces]),
    kuhn: poker,
    leduc: poker,
  };
  for (const tables of games) {
    for (const [i, table] of tables.entries()) {
      const drawing = drawingOf(table.game);
      const scene = new Scene(table, drawing, []);
      const view = structuredClone(tables[i - 1]?.view ?? drawing.opening(table));
      for (scene.event of table.events) {
        const chore = scene.event.seat === table.seat && JSON.stringify(drawing.chore?.(view, scene.event));
        if (chore && /undefined|NaN|slot 0/.test(chore)) return chore;
        drawing.apply(view, scene.event);
        if (tables === games[0] && scene.beats(scene.event) > 0) drawing.draw(view, scene);
      }
      const prompt = table.result ? "" : drawing.prompt(table.view);
      if (/undefined|NaN/.test(prompt)) return prompt;
      const [got, want] = [view, table.view].map((v) => JSON.stringify(followed[table.game](v, table.view)));
      if (got !== want && !table.events_cut) return `${got} is not ${want}, after ${table.events.map(({ text }) => text).join(" ")}`;
    }
  }
  return "";
}
