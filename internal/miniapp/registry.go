// Package miniapp is apps and extensions.
package miniapp
