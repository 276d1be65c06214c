package loss

// PPO is the built-in loss, as a formula to add to or to copy.
func PPO(s *Steps) Node {
	ratio := Exp(Sub(s.ChosenLogP, s.OldLogP))
	clipped := Clamp(ratio, Sub(Constant(1), s.Clip), Add(Constant(1), s.Clip))
	objective := Min(Mul(ratio, s.Advantage), Mul(clipped, s.Advantage))

	miss := Sub(s.Value, s.Return)
	valueLoss := Mul(Constant(0.5), Mul(miss, miss))
	entropy := Neg(RowSum(Mul(s.P, s.LogP)))
	meanLogP := Div(RowSum(s.LogP), RowSum(s.Legal))
	fromMagnet := RowSum(Mul(s.P, Sub(s.LogP, s.LogMagnet)))

	total := Sub(Mul(s.ValueWeight, valueLoss), objective)
	total = Sub(total, Mul(s.Entropy, entropy))
	total = Sub(total, Mul(s.Barrier, meanLogP))
	return Add(total, Mul(s.Magnet, fromMagnet))
}
