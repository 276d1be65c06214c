package bots

import "github.com/trashgym/trashgym/env/traders"

// The weights for two players and for more. Both come from stochastic hill climbing on the win
// rate against the other bots and the expert itself, under the default rules.

var tradersDuel = tradersWeights{
	extraTurns: 3, discount: 0.68, par: 0.7,
	worth: [...]float32{
		traders.Hodl: 0.22, traders.FUD: 0.55, traders.Shill: 0.36, traders.ServerDown: 0.06,
		traders.PriceRigging: 0.38, traders.Swap: 0.61, traders.HighGasFees: 0.56, traders.Rewind: 0.48,
		traders.Meme: -0.02, traders.FakeNews: 0.26, traders.CancelOrder: 0.83,
	},
	fullWorthDeck: 30, lowHand: 0.07,
	variance: 1.3, variancePerTurn: 2.1, variancePerRisk: 0.55, tieBreak: 1.6, drift: 0.22, margin: 0.017,
	heldRisk: 0.33, plantedRisk: 2.3, shedding: 4.2,
	cashBurden: 0.016, stopLossBurden: 0.07, coinBurden: -0.02, rivalBurden: 0.82,
}

var tradersCrowd = tradersWeights{
	extraTurns: 2, discount: 0.65, par: 0.44,
	worth: [...]float32{
		traders.Hodl: 0.46, traders.FUD: 0.4, traders.Shill: 0.31, traders.ServerDown: 0.15,
		traders.PriceRigging: 0.32, traders.Swap: 0.96, traders.HighGasFees: 0.45, traders.Rewind: 0.17,
		traders.Meme: 0.13, traders.FakeNews: 0.73, traders.CancelOrder: 1.14,
	},
	fullWorthDeck: 29, lowHand: 0.1,
	variance: 1.1, variancePerTurn: 2.1, variancePerRisk: 0.3, tieBreak: 1.5, drift: 0.26, margin: 0.022,
	heldRisk: 0.44, plantedRisk: 3.6, shedding: 5.4,
	cashBurden: 0.008, stopLossBurden: 0.37, coinBurden: -0.27, rivalBurden: -0.17,
}
