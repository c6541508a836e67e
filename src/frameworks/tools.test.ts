import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject, temporaryFolder } from '../testing/project.js';

test.each([
  [
    'ASP.NET',
    'impact',
    'LiftController.StopLift',
    ['api/lifts/halt'],
    {
      'Controllers/LiftController.cs':
        'using Microsoft.AspNetCore.Mvc;\n\nnamespace Ski.Controllers;\n\n[ApiController]\n[Route("api/lifts")]\npublic class LiftController : ControllerBase\n{\n    [HttpPost("halt")]\n    public IActionResult StopLift() => Ok();\n}\n',
    },
  ],
  [
    'Laravel',
    'impact',
    'PianoController.bookVisit',
    ['pianos/visits'],
    {
      'app/Services/Tuner.php':
        '<?php\nnamespace App\\Services;\n\nclass Tuner\n{\n    public function retune(): int { return 440; }\n}\n',
      'app/Http/Controllers/PianoController.php':
        '<?php\nnamespace App\\Http\\Controllers;\n\nuse App\\Services\\Tuner;\n\nclass PianoController\n{\n    public function __construct(private readonly Tuner $tuner) {}\n\n    public function bookVisit()\n    {\n        return $this->tuner->retune();\n    }\n}\n',
      'routes/api.php':
        "<?php\nuse App\\Http\\Controllers\\PianoController;\nuse Illuminate\\Support\\Facades\\Route;\n\nRoute::prefix('pianos')->group(function () {\n    Route::post('/visits', [PianoController::class, 'bookVisit']);\n});\n",
    },
  ],
  [
    'NestJS',
    'impact',
    'LockerController.listSpare',
    ['lockers/spare'],
    {
      'src/locker.controller.ts':
        "import { Controller, Get } from '@nestjs/common';\n\n@Controller('lockers')\nexport class LockerController {\n  @Get('spare')\n  listSpare() {\n    return [];\n  }\n}\n",
    },
  ],
  [
    'Zustand',
    'smart_callers',
    'addPlum',
    ['pickOutside', 'PickButton'],
    {
      'store.ts':
        "import { create } from 'zustand';\n\nexport const useBasket = create((set) => ({\n  plums: 0,\n  addPlum: () => set((s) => ({ plums: s.plums + 1 })),\n}));\n",
      'pick.tsx':
        "import { useBasket } from './store';\n\nexport function pickOutside() {\n  useBasket.getState().addPlum();\n}\n\nexport function PickButton() {\n  const addPlum = useBasket((s) => s.addPlum);\n  return <button onClick={() => addPlum()} />;\n}\n",
    },
  ],
  [
    'Rails',
    'smart_callers',
    'demand_badge',
    ['vaults_controller.rb'],
    {
      'app/controllers/application_controller.rb':
        'class ApplicationController < ActionController::Base\n  private\n\n  def demand_badge\n    true\n  end\nend\n',
      'app/controllers/vaults_controller.rb':
        'class VaultsController < ApplicationController\n  before_action :demand_badge\n\n  def show; end\nend\n',
    },
  ],
])('%s: %s of %s', async (_, tool, symbol_name, expected, files) => {
  const text = await openProject(files).text(tool, { symbol_name });
  for (const each of expected) expect(text).toContain(each);
});

const notes = {
  'server/app.ts': `import { notes } from './notes.js';\napp.use('/api', notes);\n`,
  'server/store.ts': 'export function insertNote() {}\n',
  'server/notes.ts': `import { insertNote } from './store.js';
import { requireLogin } from './guards.js';
export function setUp() {
  notes.post('/notes/:id', requireLogin(), async () => {
    insertNote();
  });
}
export const notes = Router();
`,
  'server/guards.ts': 'export function requireLogin() {}\n',
  'server/notes.test.ts': `test('saves', () => request(app).post('/api/notes/7'));\n`,
  'web/save.ts': 'export const save = (id) => client.post(`/notes/${id}`);\n',
};

test('a handler that is written in place goes by its route', async () => {
  const project = openProject(notes);
  const symbol_name = 'POST /notes/:id';
  expect(await project.text('smart_outline', { file_path: 'server/notes.ts' })).toContain(
    `${symbol_name} [requireLogin]`,
  );
  for (const name of [symbol_name, 'POST /api/notes/:id']) {
    expect(await project.text('smart_unfold', { symbol_name: name })).toContain('insertNote();');
    expect(await project.text('smart_callers', { symbol_name: name })).toContain('web/save.ts:1 save');
  }
  expect(await project.text('smart_callers', { symbol_name: 'insertNote' })).toContain(`:5 ${symbol_name}|`);
  for (const question of ['POST /api/notes/:id', 'http://localhost:3000/api/notes/7'])
    expect(await project.text('explore', { question })).toContain('insertNote();');
});

test.each(['insertNote', 'requireLogin'])(
  'a change to %s reaches its route, and the test that requests it',
  async (symbol_name) => {
    const text = await openProject(notes).text('impact', { symbol_name });
    expect(text).toContain('POST /api/notes/:id');
    expect(text).toContain('notes.test.ts');
  },
);

test('impact and the map name the tasks, and a flow crosses a route, a hook, a literal and a task', async () => {
  const project = openProject({
    'api.ts': `import { Note } from './note.js';\napp.post('/notes', () => Note.create({}));\n`,
    'note.ts': `export class Note {\n  @AfterCreate\n  static announce() {\n    queue({ name: 'notes.create' });\n  }\n}\n`,
    'worker.ts': `import { Digest } from './digest.js';
export function handle(event) {
  if (event.name === 'notes.create') new Digest().schedule();
}`,
    'digest.ts': 'export class Digest {\n  perform() {\n    sendMail();\n  }\n}\nfunction sendMail() {}\n',
  });
  expect(await project.text('impact', { symbol_name: 'sendMail' })).toContain(
    'Tasks (1):\n  Digest.perform (digest.ts:2)',
  );
  expect(await project.text('impact', { symbol_name: 'POST /notes' })).toMatch(/^POST \/notes \(api.ts:2\)/);
  expect(await project.text('get_repository_ontology')).toContain('Tasks: Digest.perform (digest.ts:2)');
  const { data } = await project.call('explore', { question: 'how does POST /notes lead to sendMail?' });
  expect(data.flow.map(({ name }: any) => name)).toEqual([
    'POST /notes',
    'Note.announce',
    'handle',
    'Digest.perform',
    'sendMail',
  ]);
});

test('requests and topics cross the repositories of a workspace, which need not import each other', async () => {
  const folder = temporaryFolder({
    'api/app.py': '@app.post("/api/notes")\ndef create_note():\n    producer.send("notes.created")\n',
    'web/save.ts': "export function save() {\n  fetch('/api/notes', { method: 'POST' });\n}\n",
    'mail/Mail.java': 'class Mail {\n  @KafkaListener(topics = "notes.created")\n  void onNote() {}\n}\n',
  });
  const sources = ['api', 'web', 'mail'].map((name) => ({ name, path: join(folder, name) }));
  const workspaces = [{ name: 'team', sources: sources.map(({ name }) => name) }];
  const project = openProject({}, { config: { sources, workspaces } });
  const ask = (tool: string, symbol_name: string) => project.text(tool, { symbol_name });
  expect(await ask('smart_callers', 'api::app.py::create_note')).toContain('web::save.ts:2 save');
  expect(await ask('smart_callees', 'web::save.ts::save')).toContain('create_note (api::app.py:2)');
  expect(await ask('smart_callers', 'mail::Mail.java::Mail.onNote')).toContain('api::app.py:3 create_note');
});

test.each(['save', 'order'])(
  'the impact of %s reaches a route whose handler is named in place',
  async (symbol_name) => {
    const { text } = openProject({
      'app.js': `const app = require('express')();
function save() {}
app.post('/orders', function order() {
  save();
});
`,
    });
    expect(await text('impact', { symbol_name })).toContain('POST /orders (app.js:3)');
  },
);
