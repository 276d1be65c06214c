import type { Game, State } from "boardgame.io";
import { Bot as EngineBot } from "boardgame.io/ai";

/** The module that `trashgym export --format js` writes. */
export interface Policy {
  layoutVersion: number;
  evaluateMoves(view: any, moves: any[]): { probabilities: ArrayLike<number>; value: number };
  sample(probabilities: ArrayLike<number>, uniform: number): number;
}

/** Plays an exported policy. It sees only what `playerView` lets the player see. */
export class Bot extends EngineBot {
  constructor(options: { game: Game; policy: Policy; seed?: string | number });
  /** Returns a class for `Local({ bots })`. Give the game as it was trained, if that was a wrapper. */
  static playing(policy: Policy, options?: { game?: Game }): new (given: { game: Game; seed?: string | number }) => Bot;
  /** Chooses a move, in the server's state or in that player's client's. */
  play(state: State, playerID: string): ReturnType<EngineBot["play"]>;
}
