import { render } from 'preact';
import { takeTicket } from './api/sign-in.js';
import { App } from './app.js';
import { keepFocus } from './focus.js';
import { takeKey } from './page-keys.js';
import { applySavedTheme } from './ui/theme.js';

applySavedTheme();
addEventListener('keydown', takeKey);
keepFocus();
// A sign-in address pasted into an open tab changes only the fragment.
addEventListener('hashchange', () => location.hash.startsWith('#ticket=') && location.reload());
render(<App signInProblem={await takeTicket()} />, document.body);
