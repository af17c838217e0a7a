// Package broker makes, on Linux, the system calls that no filter can judge. A
// confined command that opens or connects a socket is stopped by seccomp, and a
// broker in Keel does it in the command's stead, or refuses. Where no
// namespace shields the rest of the machine, so it is with signals, priorities
// and changes to a file's mode and times.
//
// A command can rewrite its memory at any time. So the broker acts only on its
// own copy of an address, and lets a call proceed only when the verdict rests on
// nothing but registers. Every TCP socket is tied to the loopback device, and is
// connected to a server of the session's or to a relay in Keel, never to more.
package broker
