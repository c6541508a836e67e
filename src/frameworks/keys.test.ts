import { expect, test } from 'vitest';
import { keyEdgesIn } from '../testing/keys.js';

const server = {
  'server/app.py': `app = FastAPI()
@app.get("/api/notes/{id}")
def show(id): pass
@app.get("/api/notes/latest")
def latest(): pass
@app.post("/api/notes")
def create(): pass
`,
};

test('a request reaches its handler across languages, through wrappers and tables of URLs', async () => {
  expect(
    await keyEdgesIn({
      ...server,
      'web/urls.ts': 'export const urls = {\n  note: (id) => `/notes/${id}`,\n};',
      'web/calls.ts': `import { urls } from './urls';
        function byFetch() { fetch('/api/notes', { method: 'POST' }); }
        function byTable(id) { return client.get(urls.note(id)); }
        function byWrapper() { return send({ url: '/notes/latest', method: 'get' }); }
        function elsewhere() { return fetch('https://notes.example.com/api/notes/1'); }
        function wrongVerb() { return client.delete('/api/notes'); }
        function lookUp() { return cache.get('notes'); }`,
      'other/main.go':
        'package main\nfunc ask(id int) {\n\thttp.NewRequest(http.MethodGet, fmt.Sprintf("http://notes:80/api/notes/%d", id), nil)\n}',
      'other/Notes.java': '@FeignClient("notes")\ninterface Notes {\n @PostMapping("/api/notes")\n void add();\n}',
      'tests/test_notes.py': 'def test_show():\n    client.get(f"/api/notes/{3}?full=1")\n',
    }),
  ).toEqual([
    'Notes.add -http POST /api/notes-> create',
    'ask -http GET /api/notes/{id}-> show',
    'byFetch -http POST /api/notes-> create',
    'byTable -http GET /api/notes/{id}-> show',
    'byWrapper -http GET /api/notes/latest-> latest',
    'test_show -http GET /api/notes/{id}-> show',
  ]);
});

test('events join by their value, and one plain word only on an emitter of the same name', async () => {
  expect(
    await keyEdgesIn({
      'names.ts': `export enum Events {\n  Created = 'note.created',\n}`,
      'listen.ts': `export function mail() {}
        export function tidy() {}
        bus.on('note.created', mail);
        socket.on('close', tidy);`,
      'emit.ts': `import { Events } from './names';
        function save() { bus.emit(Events.Created, {}); }
        function stop() { socket.emit('close'); }
        function other() { stream.emit('close'); }`,
      'emit.test.ts': `bus.on('note.created', () => {});`,
    }),
  ).toEqual(['save -event note.created-> mail', 'stop -event close-> tidy?']);
});

test('tasks: BullMQ, Celery, ActiveJob, Laravel and a class that schedules itself', async () => {
  expect(
    await keyEdgesIn({
      'bull.ts': `const thumbs = new Queue('thumbs');
        function shrink() {}
        new Worker('thumbs', shrink);
        function upload() { thumbs.add('big', {}); }
        class Digest {
          perform() {}
        }
        function nightly() { new Digest().schedule({}); }`,
      'tasks.py': '@shared_task(name="mail.send")\ndef send(): pass\n',
      'views.py':
        'from tasks import send\ndef signup():\n    send.delay()\ndef remote():\n    app.send_task("mail.send")\n',
      'jobs.rb': 'class TidyJob\n  def perform; end\nend\ndef evening\n  TidyJob.set(wait: 1).perform_later\nend',
      'Tune.php': '<?php\nclass Tune {\n function handle() {}\n}\nfunction book() { Tune::dispatch(1); }',
    }),
  ).toEqual([
    'book -task Tune-> Tune.handle',
    'evening -task TidyJob-> TidyJob.perform',
    'nightly -task Digest-> Digest.perform',
    'remote -task mail.send-> send',
    'signup -task send-> send',
    'upload -task thumbs-> shrink',
  ]);
});

test("Spring's events, topics, beans and settings", async () => {
  expect(
    await keyEdgesIn({
      'a/Paid.java': 'package a;\npublic class Paid {}',
      'b/Paid.java': 'package b;\npublic class Paid {}',
      'b/Other.java': 'package b;\nclass Other {\n @EventListener\n void on(Paid paid) {}\n}',
      'a/Mailer.java': 'package a;\ninterface Mailer {}',
      'a/Smtp.java': `package a;
@Service
class Smtp implements Mailer {
  @Value("\${mail.host:localhost}")
  String host;
  @EventListener
  void on(Paid paid) {}
  @KafkaListener(topics = "orders.placed")
  void placed() {}
}`,
      'a/Till.java': `package a;
@Service
class Till {
  Till(Mailer mailer) {}
  void pay() {
    events.publishEvent(new Paid());
    kafkaTemplate.send("orders.placed", 1);
  }
}`,
      'application.yml': 'spring:\n  main: x\nmail:\n  host: relay\n',
    }),
  ).toEqual([
    'Smtp.host -config mail.host-> mail',
    'Till.Till -inject Mailer-> Smtp',
    'Till.pay -event Paid-> Smtp.on',
    'Till.pay -event orders.placed-> Smtp.placed',
  ]);
});

test('containers of NestJS, ASP.NET and Laravel', async () => {
  expect(
    await keyEdgesIn({
      'nest.ts': `import { Module } from '@nestjs/common';
        class Disk {}
        @Module({ providers: [{ provide: 'STORE', useClass: Disk }] })
        class App {}
        @Injectable()
        class Photos {
          constructor(@Inject('STORE') store: Store) {}
        }`,
      'App.cs': `interface IClock {}
        class Clock : IClock {}
        class Alarm(IClock clock) {}
        class Setup { void Add() { services.AddScoped<IClock, Clock>(); } }`,
      'App.php': `<?php
        interface Tuner {}
        class Fork implements Tuner {}
        class Shop {
          function __construct(Tuner $tuner) {}
        }
        function register() { $this->app->bind(Tuner::class, Fork::class); }`,
    }),
  ).toEqual([
    'Alarm -inject IClock-> Clock',
    'Photos.constructor -inject STORE-> Disk',
    'Shop.__construct -inject Tuner-> Fork',
  ]);
});

test('Python: dependencies, the nearest fixture, plugin hooks and signals', async () => {
  expect(
    await keyEdgesIn({
      'tests/conftest.py': '@fixture\ndef db(): pass\n',
      'tests/api/conftest.py': '@fixture(name="db")\ndef api_db(): pass\n',
      'tests/api/test_a.py': 'def test_near(db): pass\n',
      'tests/test_b.py': 'def test_far(db): pass\n@mark.parametrize("db", [1])\ndef test_given(db): pass\n',
      'app.py': `def session(): pass
def view(s = Depends(session)): pass
@hookimpl
def on_start(): pass
def boot(): manager.hook.on_start()
paid = Signal()
class Note: pass
@receiver(paid)
def thank(sender): pass
@receiver(post_save, sender=Note)
def index(sender): pass
def pay():
    paid.send(sender=None)
    Note.objects.create()
`,
    }),
  ).toEqual([
    'boot -hook on_start-> on_start',
    'pay -event paid-> thank',
    'pay -hook Note.post_save-> index',
    'test_far -inject db-> db',
    'test_near -inject db-> api_db',
    'view -inject session-> session',
  ]);
});

test("a write fires its model's hooks, and a controller names its callbacks", async () => {
  expect(
    await keyEdgesIn({
      'models.ts': `class Base {
          @AfterCreate
          static announce() {}
        }
        class Note extends Base {}
        class Other {}
        function write() { Note.create({}); Other.create({}); }`,
      'app.rb': `class Base
  def demand_badge; end
end
class Vaults < Base
  before_action :demand_badge, only: :show
end
class Hedge
  after_destroy :sweep
  def sweep; end
end
def clear
  Hedge.new.destroy
end`,
    }),
  ).toEqual([
    'Hedge -hook Hedge.after_destroy-> Hedge.sweep',
    'Vaults -hook Vaults.before_action-> Base.demand_badge',
    'clear -hook Hedge.after_destroy-> Hedge.sweep',
    'write -hook Base.afterCreate-> Base.announce',
  ]);
});

test('the actions of Zustand and Redux', async () => {
  expect(
    await keyEdgesIn({
      'store.ts': `export const useBasket = create<Basket>()(persist((set) => ({
          addPlum: () => set({}),
        })));
        const slice = createSlice({ name: 'jars', reducers: {
          sealed(state) {},
        } });
        export const { sealed } = slice.actions;`,
      'use.ts': `import { sealed, useBasket } from './store';
        function outside() { useBasket.getState().addPlum(); }
        function Picker() { const add = useBasket((s) => s.addPlum); }
        function seal() { dispatch(sealed()); }`,
    }),
  ).toEqual([
    'Picker -action useBasket.addPlum-> useBasket.addPlum',
    'outside -action useBasket.addPlum-> useBasket.addPlum',
    'seal -action sealed-> slice.sealed',
  ]);
});

test('a setting leads from each read to its declaration', async () => {
  expect(
    await keyEdgesIn({
      '.env.example': '# The relay.\nSMTP_HOST=localhost\n',
      'compose.yml': 'services:\n  web:\n    environment:\n      - WORKERS=2\n',
      'mail.ts': 'function connect() { return process.env.SMTP_HOST; }',
      'main.go': 'package main\nfunc start() { os.Getenv("WORKERS") }',
      'site/settings.py': 'PAGE_SIZE = 20\n',
      'views.py': 'def page(): return settings.PAGE_SIZE\n',
      'config/shop.php': `<?php\nreturn [\n  'till' => ['float' => 5],\n];`,
      'Till.php': `<?php\nfunction open() { return config('shop.till.float'); }`,
    }),
  ).toEqual([
    'connect -config SMTP_HOST-> SMTP_HOST',
    'open -config shop.till.float-> config/shop.php',
    'page -config settings.PAGE_SIZE-> PAGE_SIZE',
    'start -config WORKERS-> services',
  ]);
});

test('with no table, a distinctive literal or enum member is a possible edge', async () => {
  expect(
    await keyEdgesIn({
      'send.ts': `function byString() { post({ type: 'cart.emptied' }); }
        function byMember() { run(Command.Reindex); }
        function byWord() { run('start'); }`,
      'handle.ts': `function handle(message) {
          switch (message.type) {
            case 'cart.emptied':
            case Command.Reindex:
            case 'start':
          }
        }`,
    }),
  ).toEqual(['byMember -literal Command.Reindex-> handle?', 'byString -literal cart.emptied-> handle?']);
});
