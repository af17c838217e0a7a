package broker

import (
	"context"
	"net"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"keel/internal/sandbox/proxy"
)

// maxCalls bounds the calls that are answered at once. The rest wait in the kernel.
const maxCalls = 256

// A Group holds the brokers of one session, whose commands reach each other's
// servers. The zero value is ready.
type Group struct {
	mu      sync.Mutex
	brokers []*Broker
}

// A Broker answers for the commands of one helper.
type Broker struct {
	group    *Group
	helper   int // Its process id.
	writable []string
	listener *os.File
	factory  *factory
	sockets  sockets
	names    names

	mu      sync.Mutex
	command command
}

// A command is the one that a helper is running.
type command struct {
	ctx   context.Context
	proxy *proxy.Proxy
}

// Add starts a broker for a helper, which has called [Offer] on the other end of
// line. The broker owns line. Commands may change the modes and times of files
// in the writable trees.
func (g *Group) Add(helper int, line *net.UnixConn, writable []string) (*Broker, error) {
	fd, err := receive(line)
	if err != nil {
		line.Close()
		return nil, err
	}
	_ = unix.SetNonblock(fd, true) // So that waiting takes no thread. It is open.
	b := &Broker{group: g, helper: helper, writable: writable, listener: os.NewFile(uintptr(fd), "seccomp"), factory: &factory{line: line}}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.brokers = append(g.brokers, b)
	go b.run()
	return b, nil
}

// Use gives the next command its proxy, until ctx ends, and forgets the last
// command's sockets.
func (b *Broker) Use(ctx context.Context, p *proxy.Proxy) {
	p.Own = b.dialSession
	b.sockets.forget()
	context.AfterFunc(ctx, b.sockets.freeAddresses)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.command = command{ctx, p}
}

// Close makes every further call fail.
func (b *Broker) Close() {
	b.listener.Close()
	b.factory.line.Close()
	b.sockets.forget()
	b.group.mu.Lock()
	defer b.group.mu.Unlock()
	b.group.brokers = slices.DeleteFunc(b.group.brokers, func(other *Broker) bool { return other == b })
}

// session lists this broker, and then the others of its group.
func (b *Broker) session() []*Broker {
	b.group.mu.Lock()
	defer b.group.mu.Unlock()
	return append([]*Broker{b}, slices.DeleteFunc(slices.Clone(b.group.brokers), func(other *Broker) bool { return other == b })...)
}

func (b *Broker) run() {
	var answering sync.WaitGroup
	room := make(chan struct{}, maxCalls)
	for c := range calls(b.listener) {
		room <- struct{}{}
		answering.Go(func() {
			c.reply(b.answer(c))
			<-room
		})
	}
	answering.Wait()
	b.sockets.forget()
}

func (b *Broker) answer(c *call) (int, error) {
	switch c.Number {
	case unix.SYS_SOCKET:
		return b.socket(c)
	case unix.SYS_BIND: // It needs no judging. Landlock decides where a socket's file may be.
		for _, owner := range b.session() {
			owner.sockets.freeAddresses()
		}
		if inode, err := c.socket(); err == nil {
			b.sockets.bind(inode)
		}
		return 0, errProceed
	case unix.SYS_LISTEN:
		if inode, err := c.socket(); err == nil {
			b.sockets.serve(inode)
		}
		return 0, errProceed
	case unix.SYS_CONNECT:
		b.mu.Lock()
		command := b.command
		b.mu.Unlock()
		return 0, b.connect(c, command)
	case unix.SYS_FCNTL:
		return 0, b.signal(c.int(2))
	case unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO,
		unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR:
		return 0, b.signal(c.int(0))
	case unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET:
		return 0, b.signal(c.int(1))
	case unix.SYS_UTIMENSAT:
		return 0, b.changeTimes(c)
	}
	return 0, b.changeMode(c)
}

// socket gives a command a new socket, and keeps a copy to connect later.
func (b *Broker) socket(c *call) (int, error) {
	domain, flags := c.int(0), c.int(1)
	s, err := b.factory.open(domain, flags&^unix.SOCK_CLOEXEC)
	if err != nil {
		return 0, err
	}
	number, err := c.install(s.fd, anyNumber, flags&unix.SOCK_CLOEXEC != 0)
	if err != nil {
		s.release()
		return 0, err
	}
	s.holder = c.proc("fd/", number)
	b.sockets.hold(s)
	return number, nil
}
