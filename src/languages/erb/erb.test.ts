import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { keyEdgesIn } from '../../testing/keys.js';

test('a view calls helpers, what its controller shares, and models', () =>
  checkCalls(`
    // file: app/helpers/money_helper.rb
    module MoneyHelper
      def /*def:money*/money(n) end
    end
    // file: app/controllers/application_controller.rb
    class ApplicationController
      helper_method :a, :signed_in?
      def /*def:in*/signed_in?; end
      def /*def:own*/money(n) end
    end
    // file: app/models/note.rb
    class Note
      def self./*def:recent*/recent; end
      def /*def:title*/short_title; end
    end
    // file: app/views/notes/index.html.erb
    <% if /*call:in*/signed_in? # a comment %><%= /*call:money*/money 1 -%>
    <% Note./*call:recent*/recent.each do |note| %><%= note./*maybe:title*/short_title %><% end %>
    <%# money(1) %><%% money(1) %> money(1)
    <% end %>
  `));

test('actions render their views, and views their partials', async () => {
  expect(
    await keyEdgesIn({
      'app/controllers/admin/notes_controller.rb':
        'class Admin::NotesController\n def new\n end\n def create\n  render :new\n end\nend\n',
      'app/views/admin/notes/new.html.erb': '<%= render "form" %>\n<%= render partial: "shared/menu" %>\n',
      'app/views/admin/notes/_form.html.erb': '',
      'app/views/users/_form.html.erb': '',
      'app/views/shared/_menu.html.erb': '',
    }),
  ).toEqual([
    expect.stringMatching(
      /NotesController.create -view views.admin.notes.new.erb-> app.views.admin.notes.new.html.erb$/,
    ),
    expect.stringMatching(/NotesController.new -view views.admin.notes.new.erb-> app.views.admin.notes.new.html.erb$/),
    'app/views/admin/notes/new.html.erb -view _form.erb-> app/views/admin/notes/_form.html.erb',
    'app/views/admin/notes/new.html.erb -view views/shared/_menu.erb-> app/views/shared/_menu.html.erb',
  ]);
});
