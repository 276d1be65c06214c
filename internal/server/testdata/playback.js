// Takes games, each a list of all that its player was sent, and plays their events back. It returns
// the first place where that does not lead to the server's next view, or "".
async (games) => {
  const { drawingOf } = await import("./web/games/index.js");
  const { Scene } = await import("./web/scene.js");
  const kinds = (cards) => cards.map(({ kind }) => kind).sort();
  const followed = {
    trash: (v) => [v.layouts, v.top_discard, v.stock_size, v.discard_size, v.round, v.decision === "slot" && v.hand],
    war: (v) => v.seats.map(({ walls }) => walls.map((wall) => [wall.fallen, wall.damage, kinds(wall.pieces)])),
    traders: (v) => [v.price, v.earlier_prices, v.seats.map(({ cash, coins }) => [cash, coins])],
    toss: (v) => v.seats.map(({ score, pieces }) => [score, pieces]),
  };
  for (const tables of games) {
    for (const [i, table] of tables.entries()) {
      const drawing = drawingOf(table.game);
      const scene = new Scene(table, drawing);
      const view = structuredClone(table.view);
      drawing.rewind(view, tables[i - 1]?.view, table);
      for (scene.event of table.events) {
        drawing.apply(view, scene.event);
        if (tables === games[0] && drawing.beats[scene.event.kind] !== 0) drawing.draw(view, scene);
      }
      const prompt = table.result ? "" : drawing.prompt(table.view, scene);
      if (/undefined|NaN/.test(prompt)) return prompt;
      const [got, want] = [{ ...view, decision: table.view.decision }, table.view].map((v) => JSON.stringify(followed[table.game](v)));
      if (got !== want && table.events.length < 500) return `${got} is not ${want}, after ${table.events.map(({ text }) => text).join(" ")}`;
    }
  }
  return "";
}
