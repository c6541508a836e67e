import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('a constructor from a versioned import path types its result', () =>
  checkCalls(`
    // file: go.mod
    module example.com/chi/v5
    // file: mux.go
    package chi
    type Mux struct{}
    func /*def:new*/New() (*Mux, error) { return nil, nil }
    // file: routes.go
    package chi
    func (m *Mux) /*def:get*/Get() {}
    // file: cmd/main.go
    package main
    import (
      "net/http"
      "example.com/chi/v5"
    )
    func serve(chi string, mux *chi.Mux) { mux./*call:get*/Get() }
    func main() {
      r, _ := chi./*call:new*/New()
      r./*call:get*/Get()
      http./*call:external*/Get("")
      chi, _ := chi./*call:new*/New()
      chi./*call:get*/Get()
    }
  `));

test('embedding, collections, generics, assertions and conversions', () =>
  checkCalls(`
    // file: a.go
    package a
    type /*def:id*/ID int
    func (ID) /*def:idString*/String() string { return "" }
    type Base struct{}
    func (Base) /*def:close*/Close() {}
    type Conn struct { *Base; peers map[string][]Conn }
    type Queue[T any] struct{}
    func (q *Queue[E]) Pop() (e E) { return }
    func use(c Conn, q Queue[Conn], x any, done chan Conn) {
      c./*call:close*/Close()
      for _, peer := range c.peers["a"] { peer.Base./*call:close*/Close() }
      q.Pop()./*call:close*/Close()
      (<-done)./*call:close*/Close()
      switch v := x.(type) {
      case ID: v./*call:idString*/String()
      }
      /*ref:id*/ID(1)./*call:idString*/String()
    }
  `));

test('a type implements an interface by having its methods', async () => {
  const { graph } = await checkCalls(`
    // file: a.go
    package a
    type Store interface { /*def:store*/Load(key string); Close() }
    type Disk struct{}
    func (Disk) /*def:disk*/Load(key string) {}
    func (Disk) Close() {}
    type Cached struct{ Disk }
    type Half struct{}
    func (Half) /*def:half*/Load(key string) {}
    func use(s Store) { s./*call:store*//*maybe:disk*/Load("") }
  `);
  const [store] = graph.definitions('Store');
  expect(graph.hierarchy.implementations(store).map(({ name }) => name)).toEqual(['Disk', 'Cached']);
});

test('build constraints choose between definitions for different platforms', () =>
  checkCalls(`
    // file: open_unix.go
    //go:build unix && !js
    package a
    func /*def:unix*/open() {}
    // file: open_windows.go
    package a
    func /*def:windows*/open() {}
    // file: use_windows.go
    package a
    func useWindows() { /*call:windows*/open() }
    // file: use.go
    package a
    func use() { /*call:unix*//*maybe:windows*/open() }
  `));
