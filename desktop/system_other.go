//go:build !linux

package main

func hasTray() bool { return true }

func literal(body string) string { return body }
