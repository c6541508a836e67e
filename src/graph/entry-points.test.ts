import { expect, test } from 'vitest';
import { locate } from '../sources/locate.js';
import { contextOf } from '../testing/indexed-project.js';
import { type Files, openProject } from '../testing/project.js';
import { EntryPoints } from './entry-points.js';
import { graphOf } from '../snapshot/graphs.js';
import { annotatedRoutes } from './route-syntax.js';

/** Every route of every named function and class, and of the anonymous handlers that call `inline`. */
async function routesIn(files: Files) {
  const context = contextOf(openProject(files).services);
  const graph = await graphOf(await locate(undefined, context), context);
  const entryPoints = new EntryPoints(graph);
  return graph.project
    .loadAll(graph.index.files())
    .flatMap((file) =>
      [
        ...graph.definitionsIn(file).map((each) => [each.qualifiedName, entryPoints.of(each)] as const),
        ...file.sitesNamed('inline').map((site) => ['inline', entryPoints.inlineAround(site)] as const),
      ].flatMap(([name, routes]) => routes.map(({ method, pattern }) => `${name}: ${method} ${pattern}`)),
    );
}

test('Express: mounted routers, chains, wrappers and handlers written in place', async () => {
  expect(
    await routesIn({
      'app.ts': `import express from 'express';
        import users from './users';
        const app = express();
        app.use('/api/users', users);
        app.all('/ping', (request, response) => response.send(inline()));`,
      'handlers.ts': 'export function show() {}\nexport const save = async () => {};\nexport function drop() {}',
      'users.ts': `import { Router } from 'express';
        import wrap from 'express-async-handler';
        import * as handlers from './handlers';
        import { save, show } from './handlers';
        const router = Router();
        router.get('/:id', show);
        router.route('/').post(wrap(save)).delete(handlers.drop);
        export default router;`,
    }),
  ).toEqual(['inline: ANY /ping', 'show: GET /api/users/:id', 'save: POST /api/users/', 'drop: DELETE /api/users/']);
});

test('a request that a client sends is no route', async () => {
  expect(
    await routesIn({
      'client.js': `import axios from 'axios';
        function body() {}
        function done() {}
        axios.get('/x').then(done);
        axios.post('/x', body());
        api.post('/x', body());
        api.post('/x', JSON.stringify(body()), { headers: {} });
        $.get('/x', done);
        request(app).get('/x', () => inline());
        this.httpClient.get('/x', () => inline());`,
      'client.py': `def body(): pass\nrequests.post('/x', body())\nsession.post('/x', json=body())\n`,
    }),
  ).toEqual([]);
});

test('Flask and FastAPI: methods, blueprints and included routers', async () => {
  expect(
    await routesIn({
      'auth.py': `from flask import Blueprint
bp = Blueprint("auth", __name__, url_prefix="/auth")

@bp.route("/login", methods=("GET", "POST"))
def login(): pass

@bp.route("/logout")
@login_required
def logout(): pass

def index(): pass
bp.add_url_rule("/", view_func=index)
`,
      'items.py': `from fastapi import APIRouter
router = APIRouter(
    prefix="/items",
)

@router.put(
    "/{item_id}",
    status_code=204,
)
async def update(item_id: int): pass

@router.get("")
def every(): pass
`,
      'main.py': 'import items\napp = FastAPI()\napp.include_router(items.router, prefix="/v1")\n',
    }),
  ).toEqual([
    'login: GET|POST /auth/login',
    'logout: GET /auth/logout',
    'index: GET /auth/',
    'update: PUT /v1/items/{item_id}',
    'every: GET /v1/items',
  ]);
});

test('Django: included patterns, decorated views and class-based views', async () => {
  expect(
    await routesIn({
      'site/urls.py': `from django.urls import include, path\nurlpatterns = [path('shop/', include('shop.urls'))]\n`,
      'shop/__init__.py': '',
      'shop/urls.py': `from django.urls import path, re_path
from . import views
urlpatterns = [
    path('', views.home),
    re_path(r'^old/(?P<id>\\d+)$', login_required(views.old)),
    path('cart/<int:id>/', views.Cart.as_view(), name='cart'),
]
`,
      'shop/views.py': 'def home(r): pass\ndef old(r): pass\nclass Cart:\n    def post(self, r): pass\n',
    }),
  ).toEqual([
    'home: ANY /shop/',
    'old: ANY /shop/old/(?P<id>\\d+)',
    'Cart: ANY /shop/cart/<int:id>/',
    'Cart.post: POST /shop/cart/<int:id>/',
  ]);
});

test('Go: the standard router, Gin groups, chi blocks and Gorilla', async () => {
  expect(
    await routesIn({
      'go.mod': 'module example.test/app\n',
      'main.go': `package main
import ("net/http"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5"; "github.com/gorilla/mux")
type Server struct{}
func (s *Server) item(w http.ResponseWriter, r *http.Request) {}
func health(w http.ResponseWriter, r *http.Request) {}
func login(c *gin.Context) {}
func article(w http.ResponseWriter, r *http.Request) {}
func made() http.HandlerFunc { return nil }
func users(w http.ResponseWriter, r *http.Request) {}
func admin() chi.Router {
	r := chi.NewRouter()
	r.Get("/users", users)
	return r
}
func body() string { return "" }
func routes(s *Server, g *gin.Engine, r chi.Router, m *mux.Router) {
	http.HandleFunc("GET /items/{id}", s.item)
	http.Handle("/health", http.HandlerFunc(health))
	v1 := g.Group("/v1")
	v1.Group("/auth").POST("/login", login)
	r.Route("/articles", func(r chi.Router) {
		r.Get("/{id}", article)
	})
	r.Mount("/admin", admin())
	m.HandleFunc("/made", made()).Methods(http.MethodPut)
	http.Post("/x", body(), nil)
}
`,
    }),
  ).toEqual([
    'Server.item: GET /items/{id}',
    'health: ANY /health',
    'login: POST /v1/auth/login',
    'article: GET /articles/{id}',
    'made: PUT /made',
    'users: GET /admin/users',
  ]);
});

test("Spring: a controller's mapping comes before its methods'", async () => {
  expect(
    await routesIn({
      'Owners.java': `@RestController
@RequestMapping("/owners")
class Owners {
  @GetMapping("/{id}")
  Owner show(@PathVariable int id) { return null; }

  @PostMapping
  void create() {}

  void helper() {}
}
`,
    }),
  ).toEqual(['Owners.show: GET /owners/{id}', 'Owners.create: POST /owners']);
});

test.each([
  ['@GetMapping', '', 'GET /'],
  ['@PostMapping(value = "/a", produces = "text/plain")', '@RequestMapping("/api")', 'POST /api/a'],
  ['@GetMapping(produces = "text/plain")', '@RequestMapping(path = "/api")', 'GET /api'],
  ['@RequestMapping(path = {"/a", "b/{id}"},\n method = RequestMethod.PUT)', '', 'PUT /a, PUT /b/{id}'],
  ['@RequestMapping("/{id:(a|b)}")', '', 'ANY /{id:(a|b)}'],
  ['// @GetMapping("/a")', '', ''],
  ['@GetMapping("/a")', '@FeignClient("other")', ''],
])('Spring: %s under %j', (method, holder, expected) => {
  expect(
    annotatedRoutes(method, holder)
      .map((route) => `${route.method} ${route.pattern}`)
      .join(', '),
  ).toBe(expected);
});
