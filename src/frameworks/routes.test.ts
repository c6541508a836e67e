import { expect, test } from 'vitest';
import { routesIn } from '../testing/keys.js';

test('Express: mounts, chains, wrappers, constants and routers built in a helper', async () => {
  expect(
    await routesIn({
      'paths.ts': `export const API = '/api';`,
      'app.ts': `import express from 'express';
        import users from './users';
        import { API } from './paths';
        import { makeAdmin, addHealth } from './more';
        const app = express();
        app.use(cors());
        app.use(\`\${API}/users\`, auth, users);
        app.use('/admin', makeAdmin());
        app.use('/old', require('./old'));
        addHealth(app);
        app.get('view engine');
        app.all('/ping', (request, response) => response.send('pong'));`,
      'more.ts': `export function makeAdmin() {
          const admin = Router();
          admin.get('/stats', () => {});
          return admin;
        }
        export function addHealth(server) {
          server.get('/health', () => {});
        }`,
      'old.js': `const router = require('express').Router();\nrouter.get('/', () => {});\nmodule.exports = router;`,
      'handlers.ts': 'export function show() {}\nexport const save = async () => {};\nexport function drop() {}',
      'users.ts': `import { Router } from 'express';
        import * as handlers from './handlers';
        import { save, show } from './handlers';
        const router = Router();
        router.get('/:id', limit(5), show);
        router.route('/').post(wrap(save)).delete(handlers.drop);
        export default router;`,
    }),
  ).toEqual([
    'ANY /ping [cors]',
    'DELETE /api/users [cors, auth] -> drop',
    'GET /admin/stats [cors]',
    'GET /api/users/:id [cors, auth, limit] -> show',
    'GET /health [cors]',
    'GET /old [cors]',
    'POST /api/users [cors, auth] -> save',
  ]);
});

test('a loop over a table declares a route in each round', async () => {
  expect(
    await routesIn({
      'app.js':
        "function about() {}\nfor (const [path, page] of Object.entries({ '/about': about })) app.get(path, page);",
      'mounts.py':
        'a = APIRouter(prefix="/c")\n@a.get("")\ndef c(): pass\nfor each in (a,):\n    app.include_router(each, prefix="/v1")\n',
      'app.py': 'def page(): pass\nfor name in ["a", "b"]:\n    app.add_url_rule(f"/{name}", view_func=page)\n',
    }),
  ).toEqual(['GET /a -> page', 'GET /about -> about', 'GET /b -> page', 'GET /v1/c -> c']);
});

test('a request that a client sends is no route', async () => {
  expect(
    await routesIn({
      'client.js': `import axios from 'axios';
        axios.get('/x').then(done);
        axios.post('/x', body());
        api.post('/x', body);
        $.get('/x', done);
        request(app).get('/x', () => inline());
        this.httpClient.get('/x', () => inline());
        const reply = await server.post('/x', user);`,
      'client.py': `session.post('/x', json=body())\n@mock.patch('a.b')\ndef test(): pass\n`,
      'client.go': `package a\nfunc f() {\n\thttp.Post("/x", kind, nil)\n\treply, err := client.Get("/x", options)\n\tdb.Group("name").Find(&all)\n}`,
      'spec.rb': `describe 'x' do\n  it 'works' do\n    get '/x'\n  end\nend`,
    }),
  ).toEqual([]);
});

test('Koa, Hono, Fastify and tRPC', async () => {
  expect(
    await routesIn({
      'koa.ts': `const app = new Koa(), api = new Koa();
        const router = new Router({ prefix: '/v1' });
        router.post('notes.list', async (ctx) => {});
        api.use(router.routes());
        app.use(mount('/api', api));`,
      'hono.ts': `const books = new Hono().get('/:id', (c) => c.text(''));\nconst app = new Hono().basePath('/h');\napp.route('/books', books);`,
      'fastify.ts': `import plugin from './plugin';\nconst app = Fastify();\napp.register(plugin, { prefix: '/f' });`,
      'plugin.ts': `function list() {}
        export default async function (fastify) {
          fastify.get('/a', { preHandler: [guard] }, list);
          fastify.route({ method: ['PUT'], url: '/b', handler: list });
        }`,
      'trpc.ts': `import { router } from '@trpc/server';
        const notes = router({ list: guarded.query(() => []) });
        export const all = router({ notes, ping: open.mutation(() => 1) });`,
    }),
  ).toEqual([
    'GET /f/a [guard] -> list',
    'GET /h/books/:id',
    'GET /notes.list [guarded]',
    'POST /api/v1/notes.list',
    'POST /ping [open]',
    'PUT /f/b -> list',
  ]);
});

test('NestJS, Next.js, Nuxt and SvelteKit', async () => {
  expect(
    await routesIn({
      'api/src/main.ts': `import { NestFactory } from '@nestjs/core';\napp.setGlobalPrefix('api');`,
      'api/src/lockers.ts': `import { Controller, Get } from '@nestjs/common';
        @UseGuards(Badge)
        @Controller({ path: 'lockers' })
        export class Lockers {
          @Get('spare')
          listSpare() {}
          @Post()
          add() {}
        }`,
      'api/src/modules.ts': `import { Module, RouterModule } from '@nestjs/core';
        import { Lockers } from './lockers';
        @Module({ controllers: [Lockers] })
        class Pool {}
        RouterModule.register([{ path: 'gym', children: [{ path: 'pool', module: Pool }] }]);`,
      'next/next.config.js': '',
      'next/app/(shop)/api/carts/[id]/route.ts': 'export async function GET() {}\nexport const dynamic = 1;',
      'next/app/page.tsx': 'export default function Home() {}',
      'next/pages/api/old/index.ts': 'export default function old() {}',
      'nuxt/nuxt.config.ts': '',
      'nuxt/server/api/tides.post.ts': 'export default defineEventHandler(() => 1);',
      'kit/svelte.config.js': '',
      'kit/src/routes/kites/+server.ts': 'export const PUT = () => {};',
      'plain/app/page.tsx': 'export default function NoRoute() {}',
    }),
  ).toEqual([
    'ANY /api/old -> old',
    'GET / -> Home',
    'GET /api/carts/[id] -> GET',
    'GET /api/gym/pool/lockers/spare [UseGuards(Badge)] -> Lockers.listSpare',
    'POST /api/gym/pool/lockers [UseGuards(Badge)] -> Lockers.add',
    'POST /api/tides',
    'PUT /kites -> PUT',
  ]);
});

test('Flask and FastAPI: blueprints, included routers and subclasses', async () => {
  expect(
    await routesIn({
      'auth.py': `bp = Blueprint("auth", __name__, url_prefix="/auth")
@bp.route("/login", methods=("GET", "POST"))
@limited
def login(): pass
def index(): pass
bp.add_url_rule("/home", view_func=index)
`,
      'items.py': `router = GuardedRouter(prefix="/items")
@router.put("/{item_id}", dependencies=[Depends(owner)])
async def update(item_id: int): pass
`,
      'settings.py': 'class Settings:\n    API: str = "/v1"\nsettings = Settings()\n',
      'main.py': `import items
from auth import bp
from settings import settings
app = FastAPI()
app.include_router(items.router, prefix=settings.API)
def create():
    site = Flask(__name__)
    site.register_blueprint(bp, url_prefix="/account")
`,
    }),
  ).toEqual([
    'GET /account/home -> index',
    'GET /account/login [limited] -> login',
    'POST /account/login [limited] -> login',
    'PUT /v1/items/{item_id} [owner] -> update',
  ]);
});

test('Django: included patterns, class-based views and view sets', async () => {
  expect(
    await routesIn({
      'site/urls.py': `urlpatterns = [path('shop/', include('shop.urls'))]\n`,
      'shop/__init__.py': '',
      'shop/urls.py': `from . import views
router = DefaultRouter()
router.register('jars', views.Jars)
extra = [path('cart/<int:id>/', views.Cart.as_view(), name='cart')]
urlpatterns = [
    re_path(r'^old/(?P<id>\\d+)$', login_required(views.old)),
    path('api/', include(router.urls)),
]
urlpatterns += extra
`,
      'shop/views.py': `def old(r): pass
class Cart:
    def post(self, r): pass
class Jars(viewsets.ReadOnlyModelViewSet):
    lookup_field = 'slug'
    def list(self, r): pass
    @action(detail=True, methods=['post'])
    def seal(self, r): pass
`,
    }),
  ).toEqual([
    'ANY /shop/old/(?P<id>\\d+) [login_required] -> old',
    'GET /shop/api/jars/ -> Jars.list',
    'GET /shop/api/jars/{slug}/ -> Jars',
    'POST /shop/api/jars/{slug}/seal/ -> Jars.seal',
    'POST /shop/cart/<int:id>/ -> Cart.post',
  ]);
});

test('Go: the standard router, Gin, Echo, chi and Gorilla', async () => {
  expect(
    await routesIn({
      'go.mod': 'module example.test/app\n',
      'echo.go': `package main
import "github.com/labstack/echo/v4"
func jars(g *echo.Group) {
	g.GET("/jars", health, audit)
}`,
      'main.go': `package main
type Server struct{}
func (s *Server) item() {}
func health() {}
func admin() chi.Router {
	r := chi.NewRouter()
	r.Get("/users", health)
	return r
}
func routes(s *Server, g *gin.Engine, r chi.Router, m *mux.Router) {
	http.HandleFunc("GET /items/{id}", s.item)
	http.Handle("/health", http.HandlerFunc(health))
	v1 := g.Group("/v1", auth())
	v1.Group("/auth").POST("/login", health)
	jars(v1)
	r.Route("/articles", func(r chi.Router) {
		r.Use(paginate)
		r.With(cache).Get("/{id}", health)
	})
	r.Mount("/admin", admin())
	sub := m.PathPrefix("/m").Subrouter()
	sub.HandleFunc("/made", health).Methods(http.MethodPut)
}`,
    }),
  ).toEqual([
    'ANY /health -> health',
    'GET /admin/users -> health',
    'GET /articles/{id} [paginate, cache] -> health',
    'GET /items/{id} -> Server.item',
    'GET /v1/jars [auth, audit] -> health',
    'POST /v1/auth/login [auth] -> health',
    'PUT /m/made -> health',
  ]);
});

test('Spring, JAX-RS and ASP.NET: prefixes, constants and inherited routes', async () => {
  expect(
    await routesIn({
      'Paths.java': 'class Paths { static final String OWNERS = "/owners"; }',
      'Crud.java': 'abstract class Crud {\n @DeleteMapping("/{id}")\n void drop() {}\n}',
      'Owners.java': `@RestController
@RequestMapping(Paths.OWNERS)
class Owners extends Crud {
  @RequestMapping(path = {"/a", "b"}, method = RequestMethod.PUT)
  void both() {}
  // @GetMapping("/no")
  @PostMapping(produces = "text/plain")
  void create() {}
}`,
      'Remote.java': '@FeignClient("other")\ninterface Remote {\n @GetMapping("/remote")\n void ask();\n}',
      'Pets.kt':
        '@RestController\n@RequestMapping(value = ["pets"])\nclass Pets {\n  @GetMapping("{id}")\n  fun show() {}\n}\n',
      'Vets.java': '@Path("vets")\nclass Vets {\n @GET\n @Path("{id}")\n void show() {}\n}',
      'Base.cs': '[Route("api/[controller]")]\npublic abstract class BaseController : ControllerBase {}',
      'Lift.cs': `public class LiftController : BaseController {
        [HttpPost("halt")] [Authorize] public void Stop() {}
        [HttpGet("/status")] public void Status() {}
      }`,
      'Program.cs': 'var api = app.MapGroup("/v2").WithTags("x");\napi.MapGet("/slopes", () => 1);',
    }),
  ).toEqual([
    'DELETE /owners/{id} -> Crud.drop',
    'GET /pets/{id} -> Pets.show',
    'GET /status -> LiftController.Status',
    'GET /v2/slopes',
    'GET /vets/{id} -> Vets.show',
    'POST /api/Lift/halt [Authorize] -> LiftController.Stop',
    'POST /owners -> Owners.create',
    'PUT /owners/a -> Owners.both',
    'PUT /owners/b -> Owners.both',
  ]);
});

test('Rails: resources, namespaces, members and drawn files', async () => {
  expect(
    await routesIn({
      'config/routes.rb': `Rails.application.routes.draw do
  root "hedges#index"
  resources :hedges, only: :show do
    post :trim, on: :member
    resource :gate, only: :update
  end
  namespace :admin do
    get "stats" => "hedges#index"
    draw :more
  end
end`,
      'config/routes/more.rb': 'resources :sheds, only: [:index]',
      'app/hedges.rb': 'class HedgesController\n  def index; end\n  def show; end\n  def trim; end\nend',
      'app/admin/hedges.rb': 'module Admin\n  class HedgesController\n    def index; end\n  end\nend',
    }),
  ).toEqual([
    'GET / -> HedgesController.index',
    'GET /admin/sheds',
    'GET /admin/stats -> Admin.HedgesController.index',
    'GET /hedges/:id -> HedgesController.show',
    'PATCH /hedges/:hedge_id/gate',
    'POST /hedges/:id/trim -> HedgesController.trim',
    'PUT /hedges/:hedge_id/gate',
  ]);
});

test('Laravel and Symfony', async () => {
  expect(
    await routesIn({
      'bootstrap/app.php': `<?php\nreturn Application::configure()->withRouting(api: __DIR__.'/../routes/api.php');`,
      'routes/api.php': `<?php
use App\\Pianos;
Route::prefix('pianos')->middleware('auth')->group(function () {
    Route::post('/visits', [Pianos::class, 'book']);
});
Route::apiResource('shops.pianos', Pianos::class)->only(['show']);`,
      'app/Pianos.php': `<?php\nnamespace App;\nclass Pianos {\n function book() {}\n function show() {}\n}`,
      'src/Harps.php': `<?php\n#[Route('/harps')]\nclass Harps {\n #[Route('/{id}', methods: ['GET'])]\n function show() {}\n}`,
    }),
  ).toEqual([
    'GET /api/shops/{shop}/pianos/{piano} [api] -> Pianos.show',
    'GET /harps/{id} -> Harps.show',
    'POST /api/pianos/visits [api, auth] -> Pianos.book',
  ]);
});

test('Axum, Actix and Phoenix', async () => {
  expect(
    await routesIn({
      'Cargo.toml': '[package]\nname = "app"\n',
      'src/main.rs': `fn show() {}
fn boats() -> Router { Router::new().route("/{id}", get(show).delete(show)) }
fn axum() { let app = Router::new().nest("/boats", boats()).layer(Trace::new()); }
#[post("/hire")]
fn hire() {}
fn config(cfg: &mut web::ServiceConfig) {
    cfg.service(hire).service(web::resource("/oars").route(web::put().to(show)));
}
fn actix() { App::new().service(web::scope("/api").configure(config)); }`,
      'router.ex': `defmodule Web.Router do
  use Web, :router
  scope "/api", Web do
    pipe_through :api
    resources "/kites", KiteController, only: [:show] do
      post "/fly", KiteController, :fly
    end
  end
end`,
      'kite.ex': 'defmodule Web.KiteController do\n  def show(c, p), do: c\n  def fly(c, p), do: c\nend',
    }),
  ).toEqual([
    'DELETE /boats/{id} [Trace.new] -> show',
    'GET /api/kites/:id [api] -> Web.KiteController.show',
    'GET /boats/{id} [Trace.new] -> show',
    'POST /api/hire -> hire',
    'POST /api/kites/:kite_id/fly [api] -> Web.KiteController.fly',
    'PUT /api/oars -> show',
  ]);
});
