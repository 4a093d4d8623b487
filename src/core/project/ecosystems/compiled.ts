import { namesIn, textOf } from '../../store/files.ts';
import { type Ecosystem, has } from './folder.ts';

export const cargo: Ecosystem = (folder) => {
  if (!has(folder, 'Cargo.toml')) return {};
  const all = /^\[workspace\]/m.test(textOf(folder, 'Cargo.toml')) ? ' --workspace' : '';
  return {
    // Cargo otherwise stops at the first target that fails, which hides the tests of the rest.
    test: `cargo test${all} --no-fail-fast`,
    lint: `cargo clippy${all} --all-targets -- -D warnings`,
    format: 'cargo fmt --check',
    build: `cargo build${all}`,
  };
};

export const go: Ecosystem = (folder) => {
  if (!has(folder, 'go.mod')) return {};
  const configured = has(folder, '.golangci.yml', '.golangci.yaml', '.golangci.toml');
  return {
    // Only with -v are passing tests named.
    test: 'go test -v ./...',
    lint: configured ? 'golangci-lint run' : 'go vet ./...',
    build: 'go build ./...',
    coverage: 'go test -cover ./...',
  };
};

export const maven: Ecosystem = (folder, platform) => {
  if (!has(folder, 'pom.xml')) return {};
  const program = wrapper(folder, platform, 'mvnw', '.cmd') ?? 'mvn';
  return { test: `${program} -B test`, build: `${program} -B compile` };
};

export const gradle: Ecosystem = (folder, platform) => {
  if (!has(folder, 'build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts')) return {};
  const program = wrapper(folder, platform, 'gradlew', '.bat') ?? 'gradle';
  return { test: `${program} test`, build: `${program} assemble` };
};

export const dotnet: Ecosystem = (folder) =>
  namesIn(folder).some((name) => /\.(?:slnx?|[cf]sproj|vbproj)$/i.test(name))
    ? { test: 'dotnet test', build: 'dotnet build' }
    : {};

function wrapper(folder: string, platform: NodeJS.Platform, name: string, windowsSuffix: string): string | undefined {
  if (platform === 'win32') return has(folder, name + windowsSuffix) ? `.\\${name}${windowsSuffix}` : undefined;
  return has(folder, name) ? `./${name}` : undefined;
}
