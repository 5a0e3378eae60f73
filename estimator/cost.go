package estimator

// Cost is the time that model calls took, and the grams of CO2 that they caused.
type Cost struct {
	Seconds, Grams float64
	// GramsMethod is "measured" or "modelled".
	GramsMethod string
}

// Cost returns what the estimate took.
func (e Estimate) Cost() Cost {
	return Cost{Seconds: e.Seconds, Grams: e.Grams, GramsMethod: e.GramsMethod}
}
