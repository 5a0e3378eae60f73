package testbed

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	_ "embed"
	"os"
	"path/filepath"
	"syscall"
	"text/template"
)

//go:embed gitea.ini
var giteaSettings string

// GiteaOptions are the choices in starting a Gitea. The zero value works.
type GiteaOptions struct {
	// Port is a free one if 0.
	Port int
	// AllowedHosts is ALLOWED_HOST_LIST, by default "loopback". Gitea's own
	// default, which blocks webhooks to this machine, is "external".
	AllowedHosts string
	// MaxPage is MAX_RESPONSE_ITEMS, by default 50.
	MaxPage int
	// TimeZone is DEFAULT_UI_LOCATION, such as "Asia/Tokyo". By default it is the machine's.
	TimeZone string
}

// Gitea is a real Gitea server with an empty SQLite database.
type Gitea struct {
	// URL has no slash at its end.
	URL string
	// Admin is the site's administrator.
	Admin *User

	home home
	// db is Gitea's own database, for what its API cannot do.
	db      *sql.DB
	process *process
	output  Output
}

// StartGitea starts a Gitea, installing it if need be.
func StartGitea(ctx context.Context, options GiteaOptions) (*Gitea, error) {
	program, err := find(ctx, giteaProgram())
	if err != nil {
		return nil, err
	}
	options.Port, err = claimPort(options.Port)
	if err != nil {
		return nil, err
	}
	g := &Gitea{URL: "http://" + loopback(options.Port)}
	g.home, err = newHome("gitea")
	if err != nil {
		return nil, err
	}
	if err := g.start(ctx, program, options); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

func (g *Gitea) start(ctx context.Context, program string, options GiteaOptions) error {
	settings, err := g.writeSettings(options)
	if err != nil {
		return err
	}
	if err := run(g.home.command(ctx, program, "migrate", "--config", settings)); err != nil {
		return err
	}

	const admin = "gitea-admin"
	password := rand.Text()
	createAdmin := g.home.command(ctx, program, "admin", "user", "create", "--admin",
		"--username", admin,
		"--password", password,
		"--email", admin+"@example.com",
		"--config", settings,
	)
	if err := run(createAdmin); err != nil {
		return err
	}

	serve := g.home.command(context.WithoutCancel(ctx), program, "web", "--config", settings)
	serve.Env = append(serve.Env, "GOGC=400") // Gitea then spends less time collecting garbage.
	g.process, err = startProcess(serve, &g.output)
	if err != nil {
		return err
	}
	if err := g.process.await(ctx, answers(g.URL+"/api/healthz")); err != nil {
		return err
	}
	g.db, err = openGiteaDatabase(g.home)
	if err != nil {
		return err
	}
	g.Admin, err = g.logIn(admin, password)
	return err
}

// writeSettings fills in gitea.ini, and returns the path of the result.
func (g *Gitea) writeSettings(options GiteaOptions) (string, error) {
	options.AllowedHosts = cmp.Or(options.AllowedHosts, "loopback")
	options.MaxPage = cmp.Or(options.MaxPage, 50)
	values := struct {
		GiteaOptions
		Dir string
	}{GiteaOptions: options, Dir: g.home.dir}
	var text bytes.Buffer
	if err := template.Must(template.New("").Parse(giteaSettings)).Execute(&text, values); err != nil {
		return "", err
	}
	path := filepath.Join(g.home.dir, "app.ini")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		return "", err
	}
	return path, g.home.handOver("app.ini")
}

// Log returns Gitea's warnings and errors so far.
func (g *Gitea) Log() string { return g.output.String() }

// Close stops the server and removes its data.
func (g *Gitea) Close() {
	if g.db != nil {
		_ = g.db.Close() // The file is about to be removed.
	}
	if g.process != nil {
		_ = g.process.stop(syscall.SIGKILL)
	}
	g.home.remove()
}
