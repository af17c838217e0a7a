package workspace

import (
	"slices"
	"sync/atomic"
	"time"
)

// homeKeys are where people keep keys, logins and browser profiles. They stay
// closed inside any wider tree that a session may use.
var homeKeys = []string{
	".ssh", ".gnupg", ".password-store", ".pki", ".netrc", ".pgpass", ".git-credentials", ".vault-token",
	".npmrc", ".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".m2/settings.xml",
	".aws", ".azure", ".aliyun", ".oci", ".kube", ".docker", ".terraform.d/credentials.tfrc.json",
	".config/gcloud", ".config/gh", ".config/git/credentials", ".config/op", ".config/rclone", ".config/sops",
	".local/share/keyrings", ".local/share/kwalletd",
	".mozilla", ".thunderbird", ".config/mozilla", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware",
	".config/microsoft-edge", ".config/vivaldi", ".config/opera", "snap/firefox", "snap/chromium", ".var/app",
	"Library/Keychains", "Library/Cookies", "Library/Safari", "Library/Application Support/Google/Chrome",
	"Library/Application Support/Firefox", "Library/Application Support/BraveSoftware", "Library/Application Support/Microsoft Edge",
	"AppData",
}

// A keyList is where the keys of a home directory were at one time.
type keyList struct {
	home  string
	at    time.Time
	paths []string
}

var lastKeys atomic.Pointer[keyList]

// keys returns homeKeys, and where they lead if they are links, as into a
// folder of dotfiles. To look costs a tenth of a read, so a look lasts a second.
func keys() []string {
	list := lastKeys.Load()
	if list == nil || list.home != Home() || time.Since(list.at) > time.Second {
		named := under(realHome(), homeKeys)
		list = &keyList{Home(), time.Now(), slices.Compact(slices.Sorted(slices.Values(append(named, resolved(named...)...))))}
		lastKeys.Store(list)
	}
	return list.paths
}

func isKey(path string) bool {
	return slices.ContainsFunc(keys(), func(tree string) bool { return closes(tree, path) })
}
