package ppo

import "gorgonia.org/gorgonia"

// graphLoss returns the loss of each step, and its parts for the metrics. Gorgonia derives the
// gradient, so to try another loss, change this function and train with backend=gorgonia.
//
// logits, and the fields of in that are matrices, have a row for each step and a column for each
// action. The rest have a number for each step, or are scalars.
func graphLoss(logits, value *gorgonia.Node, in *graphInputs) (loss *gorgonia.Node, parts graphParts) {
	logP := maskedLogSoftmax(logits, in.legal) // 0 for an illegal action
	p := mul(exp(logP), in.legal)

	logRatio := sub(rowSum(mul(logP, in.chosen)), in.logProbability)
	ratio := exp(logRatio)
	clipped := clamp(ratio, sub(constant(1), in.clip), add(constant(1), in.clip))
	objective := minimum(mul(ratio, in.advantage), mul(clipped, in.advantage))

	miss := sub(value, in.target)
	valueLoss := mul(constant(0.5), mul(miss, miss))
	entropy := neg(rowSum(mul(p, logP)))
	meanLogP := div(rowSum(logP), rowSum(in.legal))
	fromMagnet := rowSum(mul(p, sub(logP, in.logMagnet)))

	loss = neg(objective)
	loss = add(loss, mul(in.valueWeight, valueLoss))
	loss = sub(loss, mul(in.entropyWeight, entropy))
	loss = sub(loss, mul(in.barrierWeight, meanLogP))
	loss = add(loss, mul(in.magnetWeight, fromMagnet))
	return loss, graphParts{objective: objective, valueLoss: valueLoss, entropy: entropy, logRatio: logRatio}
}
