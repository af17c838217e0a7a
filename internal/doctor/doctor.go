// Package doctor checks whether Keel can work, by trying, and says what to do
// about each thing that cannot.
package doctor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/home"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/router"
	"keel/internal/sandbox"
	"keel/internal/secret"
	"keel/internal/store"
)

// probeTimeout leaves a local model time to load.
const probeTimeout = 2 * time.Minute

// A Checkup is the outcome of all the checks.
type Checkup struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks" nullable:"false"`
}

// A Check is one finding.
type Check struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Warning bool   `json:"warning,omitempty" doc:"Keel works, but this should be mended."`
	Detail  string `json:"detail" doc:"What was found; for a failure, with the remedy."`
}

func check(name, fine string, err error) Check {
	if err != nil {
		return Check{Name: name, Detail: err.Error()}
	}
	return Check{Name: name, OK: true, Detail: fine}
}

func report(vault *secret.Vault, checks ...Check) Checkup {
	for i := range checks {
		checks[i].Detail = vault.Redact(checks[i].Detail)
	}
	return Checkup{OK: !slices.ContainsFunc(checks, func(c Check) bool { return !c.OK }), Checks: checks}
}

// A Doctor examines a running Keel.
type Doctor struct {
	Home   home.Dir
	DB     *store.DB
	Models router.Router
	Vault  *secret.Vault
	// Count adds a test of a model to the usage.
	Count func(model.Model, model.Usage)
	// Writable reports whether a turn could be recorded.
	Writable  func(context.Context) error
	Examiners []Examiner
}

// An Examiner checks a feature.
type Examiner func(context.Context) []Check

// Routes adds the doctor to the API.
func (d Doctor) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/doctor", "Check the config, the store, the sandbox and each model", func(ctx context.Context, _ *struct{}) (Checkup, error) {
		checks := slices.Concat(checkConfig(d.Home), []Check{d.checkStore(ctx), checkSandbox()}, d.checkModels(ctx))
		for _, examine := range d.Examiners {
			checks = append(checks, examine(ctx)...)
		}
		return report(d.Vault, checks...), nil
	})
}

// Unstarted examines a Keel that failed to start.
func Unstarted(dir home.Dir, cause error) Checkup {
	if _, bad := errors.AsType[*config.Error](cause); bad {
		return report(secret.Environment(), check("config", "", cause), checkSandbox())
	}
	return report(secret.Environment(), append(checkConfig(dir), check("store", "", cause), checkSandbox())...)
}

func checkConfig(dir home.Dir) []Check {
	settings, err := config.Open(string(dir))
	checks := []Check{check("config", lang.T("The settings in %s are valid.", dir), err)}
	if err != nil {
		return checks
	}
	shared := settings.SharedFiles()
	if config.Tighten(dir.TokenFile()); config.Shared(dir.TokenFile()) {
		shared = append(shared, dir.TokenFile())
	}
	for _, path := range shared {
		detail := lang.T("%s holds a key, and its mode lets other users read it; run `chmod 600` on it.", path)
		checks = append(checks, Check{Name: "secrets", OK: true, Warning: true, Detail: detail})
	}
	return checks
}

func (d Doctor) checkStore(ctx context.Context) Check {
	err := d.DB.Check(ctx)
	if err == nil {
		err = d.Writable(ctx)
	}
	return check("store", lang.T("%s is whole, and can be written.", d.DB), err)
}

func checkSandbox() Check {
	inForce, err := sandbox.Status()
	return check("sandbox", inForce, err)
}

func (d Doctor) checkModels(ctx context.Context) []Check {
	route, err := d.Models.Route(ctx, model.Choice{}, model.Choice{}, "", "")
	if err != nil {
		return []Check{check("model", "", err)}
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	names := route.Models
	if route.Helper != "" && !slices.Contains(names, route.Helper) {
		names = append(names, route.Helper)
	}
	checks := make([]Check, len(names))
	var probes sync.WaitGroup
	for i, name := range names {
		probes.Go(func() {
			err := d.Models.Probe(ctx, name, d.Count)
			if errors.Is(err, context.DeadlineExceeded) {
				err = lang.Errorf("%s did not answer in %s; check that its server is healthy.", name, probeTimeout)
			}
			checks[i] = check("model", lang.T("%s answers.", name), err)
		})
	}
	probes.Wait()
	return checks
}
