export const needs = ["dotnet", "--version"];

// xUnit, NUnit and MSTest come from NuGet. This project is its own adapter, so that the SDK alone can run it.
const files = {
  "nuget.config": "<configuration><packageSources><clear/></packageSources></configuration>",
  "Shop.TestAdapter.csproj": `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <IsTestProject>true</IsTestProject>
    <GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>
    <GenerateDependencyFile>false</GenerateDependencyFile>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll"/>
    <Reference Include="$(MSBuildExtensionsPath)testhost.dll"/>
  </ItemGroup>
</Project>`,
  "Adapter.cs": `using System;
using System.Collections.Generic;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor {
  const string Id = "executor://shop";
  public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    foreach (var source in sources)
      foreach (var outcome in new[] { TestOutcome.Passed, TestOutcome.Failed, TestOutcome.Skipped }) {
        var test = new TestCase("Shop.CartTests." + outcome, new Uri(Id), source);
        handle.RecordResult(new TestResult(test) { Outcome = outcome, ErrorMessage = outcome == TestOutcome.Failed ? "why" : null });
      }
  }
}`,
};

export const cases = [
  {
    title: "reports each test, beside the project's own logger",
    files,
    commands: [["dotnet", "test", "--logger", "console;verbosity=normal"]],
    expected: {
      "Shop.CartTests::Passed": "passed",
      "Shop.CartTests::Failed": "failed",
      "Shop.CartTests::Skipped": "skipped",
    },
    messages: { "Shop.CartTests::Failed": "why" },
  },
];
