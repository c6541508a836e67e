// The builds of the JVM and of .NET.
import type { HTMLElement } from 'node-html-parser';
import { parseXml } from './formats.js';
import { captured, type ManifestKind } from './manifest.js';

const JVM = ['java', 'kotlin', 'scala'];

/** Undefined for a value that only the build can work out. */
function literalIn(element: HTMLElement, selector: string): string | undefined {
  const text = element.querySelector(selector)?.text.trim();
  return text && !/\$[({]/.test(text) ? text : undefined;
}

export const maven: ManifestKind = {
  ecosystem: 'maven',
  fileName: /^pom\.xml$/,
  languages: JVM,
  read(text, place) {
    const xml = parseXml(text);
    const runner = place.hasAround('mvnw') ? './mvnw' : 'mvn';
    return {
      name: literalIn(xml, 'project > artifactId') ?? place.folderName,
      description: literalIn(xml, 'project > description'),
      dependencies: xml
        .querySelectorAll('project > dependencies > dependency')
        .filter((dependency) => literalIn(dependency, 'scope') !== 'test')
        .flatMap((dependency) => literalIn(dependency, 'artifactId') ?? []),
      tool: 'maven',
      tasks: [`${runner} package`, `${runner} test`],
    };
  },
};

export const gradle: ManifestKind = {
  ecosystem: 'gradle',
  fileName: /^build\.gradle(?:\.kts)?$/,
  languages: JVM,
  read(text, place) {
    const runner = place.hasAround('gradlew') ? './gradlew' : 'gradle';
    const needed = /^[ \t]*(?:api|implementation)[( ]+(?:["'][\w.-]+:|libs\.)([\w.-]+)/gm;
    return {
      name: place.folderName,
      description: captured(text, /^description *=? *["']([^"'$]+)["']/gm)[0],
      dependencies: captured(text, needed),
      tool: 'gradle',
      tasks: [`${runner} build`, `${runner} test`],
    };
  },
};

export const sbt: ManifestKind = {
  ecosystem: 'sbt',
  fileName: /^build\.sbt$/,
  languages: JVM,
  read: (text, place) => ({
    name: captured(text, /^name *:= *"([^"]+)"/gm)[0] ?? place.folderName,
    dependencies: captured(text, /" *%{1,3} *"([\w.-]+)" *%(?!.*Test)/g),
    tool: 'sbt',
    tasks: ['sbt compile', 'sbt test'],
  }),
};

export const dotnetProject: ManifestKind = {
  ecosystem: 'dotnet',
  fileName: /\.csproj$/,
  languages: ['csharp'],
  read(text, place) {
    const xml = parseXml(text);
    const name = place.fileName.replace(/\.csproj$/, '');
    const sdk = xml.querySelector('Project')?.getAttribute('Sdk') ?? '';
    const output = literalIn(xml, 'OutputType') ?? (/\.(?:Web|Worker)$/.test(sdk) ? 'Exe' : 'Library');
    return {
      name,
      description: literalIn(xml, 'Description'),
      dependencies: xml
        .querySelectorAll('PackageReference')
        .filter((each) => !/PrivateAssets/.test(each.outerHTML))
        .flatMap((each) => each.getAttribute('Include') ?? []),
      usings: xml.querySelectorAll('Using').flatMap((each) => each.getAttribute('Include') ?? []),
      commands: /exe$/i.test(output) ? [{ name: literalIn(xml, 'ToolCommandName') ?? name, file: 'Program.cs' }] : [],
      tool: 'dotnet',
      tasks: [`dotnet build ${place.fileName}`],
    };
  },
};

export const dotnetSolution: ManifestKind = {
  ecosystem: 'dotnet',
  fileName: /\.slnx?$/,
  languages: ['csharp'],
  read: (_text, { fileName }) => ({ tool: 'dotnet', tasks: [`dotnet build ${fileName}`, `dotnet test ${fileName}`] }),
};
