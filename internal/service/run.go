package service

import (
	"context"

	manager "github.com/kardianos/service"
)

// Run calls serve until the system stops the service. If serve fails before that, it calls exit, since Windows offers no other way out.
func Run(ctx context.Context, serve func(context.Context) error, exit func(error)) error {
	p := &program{serve: serve, exit: exit, ended: make(chan error, 1)}
	p.ctx, p.stop = context.WithCancel(ctx)
	defer p.stop()
	s, err := manager.New(p, &manager.Config{Name: "keel", Option: manager.KeyValue{"RunWait": func() { <-ctx.Done() }}})
	if err != nil {
		return err
	}
	return s.Run()
}

type program struct {
	ctx   context.Context
	stop  context.CancelFunc
	serve func(context.Context) error
	exit  func(error)
	ended chan error
}

func (p *program) Start(manager.Service) error {
	go func() {
		err := p.serve(p.ctx)
		if p.ctx.Err() == nil {
			p.exit(err)
		}
		p.ended <- err
	}()
	return nil
}

func (p *program) Stop(manager.Service) error {
	p.stop()
	return <-p.ended
}
