//go:build unix

package drill

import (
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// TestServeIsTheWholeSetUp runs the installed binary with no DATABASE_URL and no checkout in reach.
func TestServeIsTheWholeSetUp(t *testing.T) {
	t.Parallel()
	for _, account := range []string{"this account", "nobody"} {
		t.Run(account, func(t *testing.T) {
			if account == "nobody" && os.Getuid() != 0 {
				t.Skip("this account is an ordinary one already")
			}
			site, ctx := setup(t), t.Context()
			home := filepath.Join(site.dir, "home")
			check(t, os.Mkdir(home, 0o700))
			server, err := site.prepare("serve")
			check(t, err)
			server.env = slices.DeleteFunc(server.env, func(v string) bool { return strings.HasPrefix(v, "DATABASE_URL=") })
			server.env = append(server.env, "HOME="+home)
			if account == "nobody" {
				server.attributes = runAs(t, account, home)
			}

			check(t, server.run(ctx))
			if printed, _ := os.ReadFile(server.logPath + ".out"); !strings.Contains(string(printed), "no admin account yet") {
				t.Errorf("the first start printed:\n%s", printed)
			}
			held := vet(t, server, 3)
			archive, want := typicalSkill(7)
			check(t, server.upload(ctx, nameVersion("acme", 7), archive))
			server.kill()

			check(t, server.run(ctx))
			mustGet(t, server, strings.TrimPrefix(held.ReportURL, server.url))
			if got := decided(t, server, nameVersion("acme", 7)); got.Status != want {
				t.Errorf("the upload before the kill is %s, want %s", got.Status, want)
			}
			check(t, site.receiver.await(ctx, 2, patience))
			check(t, server.terminate(ctx))
			cluster := os.DirFS(filepath.Join(home, ".local/share/skillvet/postgres/cluster"))
			_, made := fs.Stat(cluster, "PG_VERSION")
			if _, running := fs.Stat(cluster, "postmaster.pid"); made != nil || running == nil {
				t.Errorf("want a cluster that was shut down: %v, %v", made, running)
			}
		})
	}
}

func runAs(t *testing.T, name, home string) *syscall.SysProcAttr {
	account, err := user.Lookup(name)
	check(t, err)
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	check(t, os.Chown(home, uid, gid))
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
}
