// Package servers tests the remote cache against a real nginx and a real SeaweedFS, on loopback.
// The tests need the build tag "servers"; scripts/test-servers installs both and sets it.
package servers
