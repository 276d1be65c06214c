package bots

import "github.com/trashgym/trashgym/env/traders"

// The weights for two players and for more. Both were tuned by stochastic hill climbing on the
// win rate against the expert itself and against the simple bot.

var tradersDuel = tradersWeights{
	extraTurns: 3,
	worth: [...]float32{
		traders.Hodl: 0.20, traders.FUD: 0.40, traders.Shill: 0.17, traders.ServerDown: 0.08,
		traders.PriceRigging: 0.34, traders.Swap: 0.46, traders.HighGasFees: 0.38, traders.Rewind: 0.23,
		traders.Meme: -0.07, traders.FakeNews: 0.26, traders.CancelOrder: 0.56,
	},
	discount: 0.739, par: 0.606, fullWorthDeck: 25.9, lowHand: 0.0465,
	doubt: 0.742, doubtPerTurn: 1.19, doubtPerRisk: 0.585, tieBreak: 1.6,
	heldRisk: 0.366, plantedRisk: 2.6, shedding: 3.82,
	cashBurden: 0.0126, stopLossBurden: 0.0407, coinBurden: -0.0262, spite: 0.803,
}

var tradersCrowd = tradersWeights{
	extraTurns: 2,
	worth: [...]float32{
		traders.Hodl: 0.29, traders.FUD: 0.28, traders.Shill: 0.35, traders.ServerDown: 0.25,
		traders.PriceRigging: 0.22, traders.Swap: 0.57, traders.HighGasFees: 0.24, traders.Rewind: 0.07,
		traders.Meme: 0.11, traders.FakeNews: 0.47, traders.CancelOrder: 0.90,
	},
	discount: 0.773, par: 0.248, fullWorthDeck: 31.3, lowHand: -0.0687,
	doubt: 1.42, doubtPerTurn: 2.99, doubtPerRisk: 1.36, tieBreak: 1.23,
	heldRisk: 0.366, plantedRisk: 3.31, shedding: 2.94,
	cashBurden: -0.00669, stopLossBurden: 0.324, coinBurden: -0.126, spite: 0.0165,
}
