//go:build linux

package main

import (
	"slices"
	"time"
)

// pace is the least time between two samples of one side. PicoClaw holds back
// replies beyond ten a second, which is not the cost being measured.
const pace = 105 * time.Millisecond

// A plan says how many samples of each side are thrown away, and then kept.
type plan struct{ warmUp, samples int }

var (
	forTurns     = plan{warmUp: 20, samples: 101}
	forProcesses = plan{warmUp: 3, samples: 31}
)

// A sampler does a side's work once, checks the outcome, and returns its time.
type sampler[S any] = func(S) (time.Duration, error)

// A side is its own sampler, for sides that have little in common.
type side func() (time.Duration, error)

func (s side) take() (time.Duration, error) { return s() }

// interleave samples the sides in turns, each after the same rest, and returns
// the samples of each.
func interleave[S any](rounds int, sides []S, sample sampler[S]) ([][]time.Duration, error) {
	samples := make([][]time.Duration, len(sides))
	for range rounds {
		for i, s := range sides {
			time.Sleep(pace / time.Duration(len(sides)))
			value, err := sample(s)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], value)
		}
	}
	return samples, nil
}

// medians returns each side's median time, in milliseconds.
func medians[S any](p plan, sides []S, sample sampler[S]) ([]float64, error) {
	samples, err := interleave(p.warmUp+p.samples, sides, sample)
	var figures []float64
	for _, times := range samples {
		figures = append(figures, milliseconds(slices.Sorted(slices.Values(times[p.warmUp:]))[p.samples/2]))
	}
	return figures, err
}

// growth returns how much a running total of each side grows for each sample.
// It is a mean, since a median would hide what is done only now and then.
func growth[S any](p plan, sides []S, sample sampler[S], total func(S) (float64, error)) ([]float64, error) {
	var totals [2][]float64
	for i, rounds := range []int{p.warmUp, p.samples} {
		_, err := interleave(rounds, sides, sample)
		if err != nil {
			return nil, err
		}
		time.Sleep(pace) // What the last sample left to the background belongs to it.
		if totals[i], err = each(sides, total); err != nil {
			return nil, err
		}
	}
	figures := totals[1]
	for i, before := range totals[0] {
		figures[i] = (figures[i] - before) / float64(p.samples)
	}
	return figures, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// each applies f to the items in order, up to its first error.
func each[In, Out any](items []In, f func(In) (Out, error)) (results []Out, err error) {
	results = make([]Out, len(items))
	for i, item := range items {
		if results[i], err = f(item); err != nil {
			return nil, err
		}
	}
	return results, nil
}
