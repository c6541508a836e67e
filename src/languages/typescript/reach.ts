import type { ReachRules } from '../../graph/model/reach.js';

export const typescriptReach: ReachRules = {
  implicit:
    /^(?:constructor|toString|toJSON|valueOf|toLocaleString|then|catch|finally|next|return|throw|handleEvent|inspect|\[.*|default)$/,
  inertBases: /^(?:\w*Error|Map|Set|Array|Record|Partial|Omit|Pick|Required|Readonly)$/,
  introspects: /\beval\(/,
  // The surface is what the manifest's entry files export.
  exposure: () => 'closed',
  modules: {
    folderFile: /(?:^|\/)index\.\w+$/,
    mainGuard: /\brequire\.main ===? module|\bimport\.meta\.main\b/,
    loads:
      /(?<![\w.])(?:import|require)\(\s*(?:\/\*.*?\*\/\s*)?(?:[^\s'"`)/]|`[^`]*\$\{|['"][^'"]*['"]\s*\+)|import\.meta\.glob|require\.context|(?:\(|(?:cwd|dir\w*): ?)(?:__dirname|import\.meta\.dirname)\s*[)}]|\bglob(?:by)?(?:\.?[sS]ync)?\(/,
    loadedByPlace: [
      // `vite.config.ts`, `Button.stories.tsx`, `db.web.ts`; and what has the usual name of an entry.
      {
        path: /(?:^|\/)[^/]+\.(?:config|setup|stories|story|worker|web|native|ios|android|browser|node|server|client)\.\w+$/,
      },
      {
        path: /^(?:[^/]+rc\.\w+|\w+file\.\w+|(?:src\/|lib\/)?(?:index|main|app|server|cli|worker|sw|setup\w+|service-worker|background|handler)\.\w+)$/i,
      },
      { path: /(?:^|\/)(?:migrations|seeders|seeds|public|static|assets|bin|functions)\/|^api\// },
      {
        dependency:
          /^(?:next|nuxt|astro|gatsby|expo-router|vike|nitro\w*|h3|@sveltejs\/kit|@remix-run\/.+|@react-router\/dev|@solidjs\/start|@builder\.io\/qwik-city|@tanstack\/.*(?:router|start).*|@docusaurus\/core|vitepress|@redwoodjs\/.+)$/,
        path: /^(?:src\/)?(?:(?:pages|app|routes|layouts|middleware|plugins|server|content|params|theme)\/|[^/]+$)/,
      },
      {
        dependency:
          /^(?:nuxt|unplugin-(?:auto-import|vue-.+)|ember-.+|@?oclif.*|@adonisjs\/core|@strapi\/strapi|egg|sails|@fastify\/autoload|convex|@hotwired\/stimulus)$/,
        path: /./,
      },
    ],
  },
};
