export type Ecosystem = 'npm' | 'pypi';

/** An address, and the credentials that belong to it. */
export interface Endpoint {
  url: string;
  authorization?: string;
  /** The package manager's own proxy settings, as the variables that they outrank. */
  proxy?: { http_proxy: string; https_proxy: string; no_proxy?: string };
}

export interface Digest {
  algorithm: string;
  hex: string;
}

/** One version of a package, and the archive that holds its code. */
export interface Release {
  name: string;
  version: string;
  archive: Endpoint & { fileName: string; digest?: Digest };
  /** Why it was deprecated or yanked, if it was. */
  withdrawn?: string;
}

export interface PackageDetails {
  name: string;
  version: string;
  withdrawn?: string;
  description?: string;
  repository?: RepositoryLink;
  mainEntry?: string;
  typeDefinitions?: string;
  lastPublished?: string;
  /** What is shown only on request. */
  metadata: {
    keywords?: string[];
    license?: string;
    homepage?: string;
    author?: string;
    engines?: Record<string, string>;
    dependencies?: Record<string, string> | string[];
    peerDependencies?: Record<string, string>;
  };
}

export interface RepositoryLink {
  url: string;
  /** The package's folder in a monorepo. */
  directory?: string;
  github?: { owner: string; repo: string };
}
