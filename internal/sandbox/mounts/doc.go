// Package mounts builds, on Linux, the file system that a command sees: an empty
// and read-only root, with the trees of a policy mounted at their own paths. What
// the policy does not name is not there.
package mounts
