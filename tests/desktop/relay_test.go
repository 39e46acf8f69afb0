package desktop_test

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// relay stands between a game and its daemon, to count what passes and to spoil it.
type relay struct {
	url                  string
	connections, blobs   atomic.Int32
	losesBlobs, isCloser atomic.Bool
}

// relay needs a daemon that has been started.
func (s *stage) relay() *relay {
	r := &relay{}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.addr})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.isCloser.Load() {
			w.Header().Set("Connection", "close")
		}
		if strings.HasPrefix(request.URL.Path, "/blob/") {
			r.blobs.Add(1)
			if r.losesBlobs.Load() {
				http.NotFound(w, request)
				return
			}
		}
		proxy.ServeHTTP(w, request)
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.connections.Add(1)
		}
	}
	server.Start()
	s.Cleanup(server.Close)
	r.url = strings.Replace(s.url, s.addr, server.Listener.Addr().String(), 1)
	return r
}

// keepsOneConnection checks that a save costs a game no new connection.
func (s *stage) keepsOneConnection(command ...string) {
	s.serve()
	r := s.relay()
	s.play(r.url, command...)
	s.untilState("a connection", connected, 1)
	s.save("a", testart.Sprite(12, 12, 80))
	s.shows("a patch")
	s.save("f", testart.Sprite(48, 64, 81))
	s.shows("an added page")
	if n := r.connections.Load(); n != 1 {
		s.Errorf("the game made %d connections", n)
	}
}

// outlastsABadRelay has blobs go missing, and then connections close after each reply.
func (s *stage) outlastsABadRelay(command ...string) {
	s.serve()
	r := s.relay()
	s.play(r.url, command...)
	s.untilState("a connection", connected, 1)

	r.losesBlobs.Store(true)
	unseen := testart.Sprite(20, 18, 82)
	s.Write("art/b.png", testart.PNG(unseen))
	s.untilState("a problem", problems, 1)
	s.shows("the art it had")
	r.isCloser.Store(true)
	r.losesBlobs.Store(false)
	s.art["b"] = unseen
	s.shows("the save, once its blobs are there")
	s.untilState("no problem", problems, 0)
}
