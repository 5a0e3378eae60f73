package testbed

import "runtime"

const (
	giteaVersion  = "1.25.5"
	ollamaVersion = "0.24.0"
	linterVersion = "2.12.2"
)

// program describes a program that the testbed runs, and where to get it.
type program struct {
	name    string
	version string
	// conda is its package on conda-forge.
	conda []string
	// elsewhere are patterns of paths at which system packages put it, off PATH.
	elsewhere []string
	// release is the makers' download for this system, if they have one.
	release release
	// pinned says that a copy on PATH is used only if it has exactly this version.
	pinned bool
}

// release is a download and the file in which its makers publish its SHA-256.
type release struct {
	url, checksums string
	// binary is the program's path in the archive. It is empty if the download is the program itself.
	binary string
}

func giteaProgram() program {
	system := runtime.GOOS
	if system == "darwin" {
		system = "darwin-10.12"
	}
	file := "gitea-" + giteaVersion + "-" + system + "-" + runtime.GOARCH
	url := "https://dl.gitea.com/gitea/" + giteaVersion + "/" + file
	return program{
		name:    "gitea",
		version: giteaVersion,
		conda:   []string{"gitea=" + giteaVersion, "git"},
		release: release{url: url, checksums: url + ".sha256"},
	}
}

func ollamaProgram() program {
	base := "https://github.com/ollama/ollama/releases/download/v" + ollamaVersion + "/"
	archive := "ollama-linux-" + runtime.GOARCH + ".tar.zst"
	binary := "bin/ollama"
	if runtime.GOOS == "darwin" {
		archive = "ollama-darwin.tgz"
		binary = "ollama"
	}
	return program{
		name:    "ollama",
		version: ollamaVersion,
		// This is the build for processors. Those for graphics cards bring gigabytes of libraries.
		conda:   []string{"ollama=" + ollamaVersion + "=cpu*"},
		release: release{url: base + archive, checksums: base + "sha256sum.txt", binary: binary},
	}
}

func postgresProgram() program {
	return program{
		name:      "postgres",
		version:   "18",
		conda:     []string{"postgresql=18"},
		elsewhere: []string{"/usr/lib/postgresql/*/bin/postgres", "/opt/homebrew/opt/postgresql@*/bin/postgres"},
	}
}

func linterProgram() program {
	base := "https://github.com/golangci/golangci-lint/releases/download/v" + linterVersion + "/"
	name := "golangci-lint-" + linterVersion
	folder := name + "-" + runtime.GOOS + "-" + runtime.GOARCH
	return program{
		name:    "golangci-lint",
		version: linterVersion,
		pinned:  true,
		conda:   []string{"golangci-lint=" + linterVersion},
		release: release{
			url:       base + folder + ".tar.gz",
			checksums: base + name + "-checksums.txt",
			binary:    folder + "/golangci-lint",
		},
	}
}
