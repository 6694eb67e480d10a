//go:build !(((darwin || freebsd || windows) && (amd64 || arm64)) || (linux && !(mips || mipsle || mips64 || mips64le || ppc64)))

package sandbox

const hasEngine = false
