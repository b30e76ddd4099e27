//go:build unix

package postgres

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"strings"
)

// chooseAddress keeps the password and, if it is free, the port that the file
// at path records. A new cluster gets a random password.
func chooseAddress(path string, clusterExists bool) (*url.URL, error) {
	address := &url.URL{
		Scheme: "postgres", User: url.UserPassword(role, rand.Text()),
		Host: "127.0.0.1:0", Path: "/" + database, RawQuery: "sslmode=disable",
	}
	recorded, err := os.ReadFile(path)
	switch {
	case err == nil:
		// The parser's own error would repeat the password.
		if address, err = url.Parse(strings.TrimSpace(string(recorded))); err != nil || address.User == nil {
			return nil, fmt.Errorf("%s does not hold a database URL: restore it from a backup", path)
		}
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case clusterExists:
		return nil, fmt.Errorf("%s, which holds the database's password, is missing: restore it from a backup", path)
	}

	probe, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", address.Port()))
	if err != nil {
		if probe, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, fmt.Errorf("find a port for PostgreSQL: %w", err)
		}
	}
	defer probe.Close()
	address.Host = probe.Addr().String()
	if line := address.String() + "\n"; line != string(recorded) {
		return address, replaceFile(path, line)
	}
	return address, nil
}

// replaceFile leaves either the old text or the new after a power cut.
func replaceFile(path, text string) error {
	f, err := os.OpenFile(path+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
