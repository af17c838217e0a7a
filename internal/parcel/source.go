package parcel

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"keel/internal/lang"
	"keel/internal/workspace"
)

// patience bounds the fetching of a source.
const patience = 5 * time.Minute

var (
	// fileSuffix tells the address of a file from that of a repository.
	fileSuffix = regexp.MustCompile(`(?i)\.(md|zip|skill|tar|tgz|tar\.gz)$`)
	// scpAddress is git's short form of an ssh URL.
	scpAddress = regexp.MustCompile(`^\w[\w.-]*@\w[\w.-]*:`)
)

// IsRemote reports whether a source is an address, and not a path.
func IsRemote(source string) bool {
	return strings.Contains(source, "://") || scpAddress.MatchString(source)
}

// Fetch unpacks a source. scratch is a directory for what it needs on the way.
func (u *Unpacker) Fetch(ctx context.Context, source, scratch string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch {
	case scpAddress.MatchString(source):
		return u.repository(ctx, scratch, source, "")
	case !IsRemote(source):
		return u.local(source)
	}
	address, err := url.Parse(source)
	if err != nil {
		return lang.Errorf("That is not a valid URL.")
	}
	if address.Scheme == "ssh" || address.Scheme == "file" {
		return u.repository(ctx, scratch, source, "")
	}
	if err := checkScheme(address); err != nil {
		return err
	}
	page := treePage.FindStringSubmatch(address.Path)
	if page == nil && fileSuffix.MatchString(address.Path) {
		return u.download(ctx, source, scratch)
	}
	within := ""
	if address.RawQuery, address.Fragment = "", ""; page != nil {
		address.Path, within = page[1], strings.TrimSuffix(strings.Trim(page[2], "/"), "/"+u.Marker)
	}
	return u.repository(ctx, scratch, address.String(), within)
}

// checkScheme refuses an address whose answer the network could change.
func checkScheme(address *url.URL) error {
	ip, _ := netip.ParseAddr(address.Hostname()) // A name gives the zero value.
	if address.Scheme == "https" || address.Scheme == "http" && (ip.IsLoopback() || address.Hostname() == "localhost") {
		return nil
	}
	return lang.Errorf("Nothing is fetched over %s; use https or ssh.", address.Scheme)
}

func (u *Unpacker) local(name string) error {
	if !filepath.IsAbs(name) {
		return lang.Errorf("%q is not an absolute path.", name)
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return u.Folder(name)
	} else if err == nil && !info.Mode().IsRegular() {
		return workspace.ErrSpecial
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return u.Opened(file)
}

// Opened is [Unpacker.File] for one on disk.
func (u *Unpacker) Opened(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return u.File(file, info.Size())
}

func (u *Unpacker) download(ctx context.Context, address, scratch string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	client := http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if len(before) >= 10 || next.URL.Scheme != "https" && next.URL.Host != request.URL.Host {
			return http.ErrUseLastResponse
		}
		return checkScheme(next.URL)
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return lang.Errorf("The server answered %s; check the address.", response.Status)
	}
	file, err := os.Create(filepath.Join(scratch, "download"))
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(file, io.LimitReader(response.Body, maxDownload+1))
	if err != nil {
		return err
	}
	return u.File(file, size)
}

// File unpacks an archive or a lone marker, which it tells apart by their bytes.
func (u *Unpacker) File(r io.ReaderAt, size int64) error {
	whole := io.NewSectionReader(r, 0, size)
	var start [262]byte
	_, _ = r.ReadAt(start[:], 0) // A short file is no archive.
	switch {
	case size > maxDownload:
		return u.tooLarge()
	case bytes.HasPrefix(start[:], []byte("PK")):
		return u.zip(r, size)
	case bytes.HasSuffix(start[:], []byte("ustar")):
		return u.tar(whole)
	case bytes.HasPrefix(start[:], []byte("\x1f\x8b")):
		inflated, err := gzip.NewReader(whole)
		if err != nil {
			return err
		}
		return u.tar(inflated)
	}
	return u.add(u.Marker, 0, func() (io.ReadCloser, error) { return io.NopCloser(whole), nil })
}

// Name returns what a source is called.
func Name(source, marker string) string {
	source, _, _ = strings.Cut(filepath.ToSlash(source), "?")
	if strings.EqualFold(path.Base(source), marker) {
		source = path.Dir(source)
	}
	return fileSuffix.ReplaceAllString(strings.TrimSuffix(path.Base(source), ".git"), "")
}

// Origin returns a source as it may be shown and recorded.
func Origin(source string) string {
	address, err := url.Parse(source)
	if err != nil || address.Host == "" {
		return source
	}
	if address.RawQuery = ""; address.Scheme != "ssh" { // Either may be a token.
		address.User = nil
	}
	return address.Redacted()
}
