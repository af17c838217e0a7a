package miniapp

import (
	"context"

	"keel/internal/doctor"
)

// Examine warns of each app that Keel has switched off, or that has lately failed.
func (r *Registry) Examine(context.Context) (checks []doctor.Check) {
	apps, err := r.all()
	if err != nil {
		return []doctor.Check{{Name: "apps", Detail: err.Error()}}
	}
	for _, a := range apps {
		if s := a.state.Load(); s.status == Broken {
			checks = append(checks, doctor.Check{Name: "apps", OK: true, Warning: true, Detail: s.usable(a.id).Error()})
		} else if problem := a.problem(); problem != "" {
			checks = append(checks, doctor.Check{Name: "apps", OK: true, Warning: true, Detail: a.id + ": " + problem})
		}
	}
	return checks
}
