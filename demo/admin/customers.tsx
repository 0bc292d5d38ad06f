import {
  DataTable,
  Edit,
  EditButton,
  email,
  List,
  required,
  SelectInput,
  SimpleForm,
  TextInput,
  type MutationMode,
} from 'react-admin';
import { Records, searchFilter } from './records';

const STATUSES = ['active', 'trial', 'paused'];

// The server writes the mode that the demo runs in into the page.
const mutationMode = document.querySelector<HTMLMetaElement>('meta[name=mutation-mode]')
  ?.content as MutationMode | undefined;

const filters = searchFilter('customers.search');

const text = { type: 'string' };
const input = { properties: { name: text, email: text, city: text, status: { enum: STATUSES } } };

export const CustomerActions = () => (
  <pling-action
    name="customers.edit"
    description="Change the given fields"
    steps="open save"
    input={input}
  />
);

export const CustomerList = () => (
  <List filters={filters}>
    <DataTable body={Records} bulkActionButtons={false}>
      <DataTable.Col source="name" data-pling-field="name" />
      <DataTable.Col source="email" data-pling-field="email" />
      <DataTable.Col source="city" data-pling-field="city" />
      <DataTable.Col source="status" data-pling-field="status" />
      <DataTable.Col align="right">
        <EditButton data-pling-step="open" />
      </DataTable.Col>
    </DataTable>
  </List>
);

export const CustomerEdit = () => (
  <Edit mutationMode={mutationMode}>
    <SimpleForm sx={{ maxWidth: 520 }} data-pling-step="save">
      <TextInput source="name" validate={required()} />
      <TextInput source="email" validate={[required(), email()]} />
      <TextInput source="city" validate={required()} />
      <SelectInput source="status" choices={STATUSES} validate={required()} />
    </SimpleForm>
  </Edit>
);
