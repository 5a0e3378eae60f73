package testbed

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Postgres is a real PostgreSQL server.
type Postgres struct {
	program  string
	port     int
	password string
	home     home
	process  *process
}

// StartPostgres starts a PostgreSQL, installing it if need be.
func StartPostgres(ctx context.Context) (*Postgres, error) {
	program, err := find(ctx, postgresProgram())
	if err != nil {
		return nil, err
	}
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	home, err := newHome("postgres")
	if err != nil {
		return nil, err
	}
	p := &Postgres{
		program:  program,
		port:     port,
		password: rand.Text(),
		home:     home,
	}
	if err := p.initialise(ctx); err != nil {
		p.Close()
		return nil, err
	}
	if err := p.Start(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Postgres) initialise(ctx context.Context) error {
	if err := os.WriteFile(filepath.Join(p.home.dir, "password"), []byte(p.password), 0o600); err != nil {
		return err
	}
	if err := p.home.handOver("password"); err != nil {
		return err
	}
	initdb := filepath.Join(filepath.Dir(p.program), "initdb")
	return run(p.home.command(ctx, initdb,
		"--pgdata=data",
		"--username=pointbot",
		"--pwfile=password",
		"--auth=password",
		"--encoding=UTF8",
		"--no-locale",
		"--no-sync",
	))
}

// Start brings the server back after Stop, with its data and on its port.
func (p *Postgres) Start(ctx context.Context) error {
	cmd := p.home.command(context.WithoutCancel(ctx), p.program,
		"-D", "data",
		"-h", "127.0.0.1",
		"-p", strconv.Itoa(p.port),
		"-c", "unix_socket_directories=",
		"-c", "max_connections=300",
		// This keeps shared memory in the server's folder, so that none is left behind after a kill.
		"-c", "dynamic_shared_memory_type=mmap",
	)
	var err error
	p.process, err = startProcess(cmd, &Output{})
	if err != nil {
		return err
	}
	return p.process.await(ctx, func(ctx context.Context) error { return p.exec(ctx, "SELECT 1") })
}

// Stop ends the server as a crash would: connections are cut, and the next
// Start recovers what was committed.
func (p *Postgres) Stop() {
	if p.process != nil {
		_ = p.process.stop(syscall.SIGQUIT)
	}
}

// Restart is Stop, then Start.
func (p *Postgres) Restart(ctx context.Context) error {
	p.Stop()
	return p.Start(ctx)
}

// NewDatabase makes an empty database and returns its postgres:// URL.
func (p *Postgres) NewDatabase(ctx context.Context) (string, error) {
	name := "db_" + strings.ToLower(rand.Text())
	return p.url(name), p.exec(ctx, "CREATE DATABASE "+name)
}

// Close stops the server and removes its data.
func (p *Postgres) Close() {
	p.Stop()
	p.home.remove()
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://pointbot:%s@%s/%s?sslmode=disable", p.password, loopback(p.port), database)
}

func (p *Postgres) exec(ctx context.Context, statement string) error {
	connection, err := pgx.Connect(ctx, p.url("postgres"))
	if err != nil {
		return err
	}
	defer connection.Close(ctx)
	_, err = connection.Exec(ctx, statement)
	return err
}
