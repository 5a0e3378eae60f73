package forecast

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// duration is an uncertain number of weeks: a known wait, and then a time with a log-normal distribution. The
// wait is under 0 if that time has already begun.
type duration struct{ wait, median, sigma float64 }

func (d duration) distribution() distuv.LogNormal {
	return distuv.LogNormal{Mu: math.Log(d.median), Sigma: d.sigma}
}

// chanceWithin returns the chance that the duration is at most a number of weeks.
func (d duration) chanceWithin(weeks float64) float64 {
	if weeks <= max(d.wait, 0) {
		return 0
	}
	return d.distribution().CDF(weeks - d.wait)
}

// quantile returns the number of weeks that is enough with a level's chance.
func (d duration) quantile(level Level) float64 {
	return d.wait + d.distribution().Quantile(float64(level))
}

// towards returns a duration between two that have no wait. A weight of 0 gives d, and 1 gives the other.
func (d duration) towards(other duration, weight float64) duration {
	return duration{
		median: math.Pow(d.median, 1-weight) * math.Pow(other.median, weight),
		sigma:  (1-weight)*d.sigma + weight*other.sigma,
	}
}
